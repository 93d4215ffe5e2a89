import { scheduleThatSet } from "../../drift/schedules";
import { titleOf } from "../../resource";
import type { Rule } from "../../rule";
import { isDiagnosed } from "../../running/members";

export const heldAtZero: Rule = {
  name: "held-at-zero",
  verdict: "broken",
  severity: "high",
  meaning: "The group's maximum size is 0, so it starts no instance. Reported when one group is diagnosed.",
  check(comparison) {
    const { resource, aws } = comparison;
    if (!isDiagnosed(comparison)) return undefined;
    if (aws?.max_size !== 0) return [];
    const schedule = scheduleThatSet(comparison, "max_size");
    return [
      {
        target: resource,
        attribute: "max_size",
        values: { aws: "0" },
        summary: `${titleOf(resource)} is held at a maximum size of 0${schedule ? ` by the scheduled action ${schedule}` : ""}, so it starts no instance.`,
        fix: schedule
          ? `Raise max_size now, and change ${schedule} if it should not do this again.`
          : "Raise max_size.",
      },
    ];
  },
};
