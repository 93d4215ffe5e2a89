import { textsOf } from "@/lib/base/values";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { quoted } from "@/lib/diff/hcl";
import { isRunning, titleOf } from "../../resource";
import { failed, notApplicable, passed, saidOf } from "../../results";
import type { Rule } from "../../rule";
import { unlessDiagnosed } from "../../running/members";

export const launchSuspended: Rule = {
  name: "launch-suspended",
  verdict: "broken",
  severity: "high",
  meaning: "The Launch process is suspended. Reported when one group is diagnosed.",
  appliesTo: [autoScalingGroup],
  title: "The group is allowed to launch",
  check(comparison) {
    const { resource, aws } = comparison;
    if (!isRunning(resource)) return notApplicable();
    const suspended = textsOf(aws?.suspended_processes);
    if (!suspended.includes("Launch")) return saidOf(passed(), { launchers: [resource] });
    const others = suspended.filter((name) => name !== "Launch").sort();
    return failed({
      ...unlessDiagnosed(comparison),
      target: resource,
      attribute: "suspended_processes",
      values: { aws: suspended.join(", ") },
      summary: `${titleOf(resource)} has its Launch process suspended, so it starts no instance.`,
      fix: "Resume the Launch process.",
      snippet: `suspended_processes = [${others.map(quoted).join(", ")}]`,
    });
  },
};
