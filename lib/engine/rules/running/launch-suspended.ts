import { textsOf } from "@/lib/base/values";
import { quoted } from "@/lib/diff/hcl";
import { titleOf } from "../../resource";
import type { Rule } from "../../rule";
import { isDiagnosed } from "../../running/members";

export const launchSuspended: Rule = {
  name: "launch-suspended",
  verdict: "broken",
  severity: "high",
  meaning: "The Launch process is suspended. Reported when one group is diagnosed.",
  check(comparison) {
    const { resource, aws } = comparison;
    if (!isDiagnosed(comparison)) return undefined;
    const suspended = textsOf(aws?.suspended_processes);
    if (!suspended.includes("Launch")) return [];
    const others = suspended.filter((name) => name !== "Launch").sort();
    return [
      {
        target: resource,
        attribute: "suspended_processes",
        values: { aws: suspended.join(", ") },
        summary: `${titleOf(resource)} has its Launch process suspended, so it starts no instance.`,
        fix: "Resume the Launch process.",
        snippet: `suspended_processes = [${others.map(quoted).join(", ")}]`,
      },
    ];
  },
};
