import type { Rule } from "../../rule";

export const sizeBoundsCrossed: Rule = {
  name: "size-bounds-crossed",
  verdict: "broken",
  severity: "critical",
  meaning: "The plan gives a group a minimum size above its maximum.",
  check({ resource }) {
    if (!resource.workspace?.plan) return undefined;
    const { min_size: min, max_size: max } = resource.change?.after ?? {};
    if (typeof min !== "number" || typeof max !== "number" || min <= max) return [];
    return [
      {
        target: resource,
        origin: "plan",
        attribute: "min_size",
        summary: `The plan gives ${resource.name} a minimum size of ${min} and a maximum of ${max}. AWS refuses that, so the apply would fail.`,
        values: { plan: `${min} to ${max}` },
        fix: `Raise max_size to ${min} or more, or lower min_size.`,
      },
    ];
  },
};
