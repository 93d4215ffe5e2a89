import { plural, shellQuoted } from "@/lib/base/words";
import { lifecycleHooks } from "@/lib/catalog/listings/lifecycle-hooks";
import { titleOf } from "../../resource";
import type { Rule } from "../../rule";
import { capacityOfGroup, instancesNote, isDiagnosed, membersOf } from "../../running/members";

export const instancesWaiting: Rule = {
  name: "instances-waiting",
  verdict: "broken",
  severity: "high",
  meaning:
    "The group is short of instances in service while some wait on a lifecycle hook. Reported when one group is diagnosed.",
  readsOnDemand: true,
  check(comparison) {
    const { resource, lookups } = comparison;
    if (!isDiagnosed(comparison)) return undefined;
    const { desired, inService = 0 } = capacityOfGroup(comparison);
    const waiting = (membersOf(comparison) ?? []).filter(({ LifecycleState }) => LifecycleState === "Pending:Wait");
    if (waiting.length === 0 || inService >= desired) return [];
    const hooks = lookups
      .where(lifecycleHooks, "AutoScalingGroupName", resource.name)
      .filter(({ LifecycleTransition }) => String(LifecycleTransition).endsWith("LAUNCHING"))
      .map((hook) => `The hook ${hook.LifecycleHookName} waits up to ${hook.HeartbeatTimeout} seconds.`);
    return [
      {
        target: resource,
        summary: `${titleOf(resource)} has ${inService} of ${desired} in service, and ${plural(waiting.length, "instance")} in Pending:Wait: a lifecycle hook has not been completed.`,
        evidence: [instancesNote(waiting), ...hooks],
        fix: "Check whatever should complete the hook. aws autoscaling complete-lifecycle-action lets an instance go on.",
        snippet: `aws autoscaling describe-lifecycle-hooks --auto-scaling-group-name ${shellQuoted(resource.name)}`,
      },
    ];
  },
};
