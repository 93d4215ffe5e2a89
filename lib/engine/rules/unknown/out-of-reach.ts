import { nounOf } from "../../resource";
import type { Rule } from "../../rule";

export const outOfReach: Rule = {
  name: "out-of-reach",
  verdict: "unknown",
  severity: "low",
  meaning: "It belongs to an account or region that was not read.",
  check({ resource }) {
    const { presence, stored } = resource;
    if (presence.status !== "out-of-reach" || stored?.deposed) return [];
    if (resource.definition.isAddedLater && (resource.change?.action ?? "no-op") === "no-op")
      return [{ target: resource, notChecked: { reason: presence.reason } }];
    return [
      {
        target: resource,
        summary: `This ${nounOf(resource)} was not checked. ${presence.reason}`,
        fix: "Check the state against the account and region that it belongs to.",
        cause: presence.reason,
        obstacle: presence.reason,
      },
    ];
  },
};
