import { targetGroups } from "@/lib/catalog/listings/target-groups";
import { FROM_OLDER_SNAPSHOT, findNamed, vpcOf, worstOf } from "../../launch/facts";
import type { LaunchFault, LaunchVerdict } from "../../launch/launch-rule";
import { launchRule, notMade, PASSED, unlessGone } from "../../launch/launch-rule";

export const targetGroupUnfit = launchRule({
  name: "target-group-unfit",
  severity: "critical",
  meaning: "An attached target group does not take instances, or is in another VPC than the subnets.",
  title: "The target groups take instances from the subnets' VPC",
  judge(settings, launching) {
    const at = settings.targetGroups;
    if (!at?.value) return undefined;
    const vpc = vpcOf(settings, launching.aws);
    const verdicts = at.value.map((arn): LaunchVerdict => {
      const group = findNamed(launching, targetGroups, arn);
      if (group.status !== "found") return unlessGone(group);
      const { TargetGroupName: name = arn, TargetType, VpcId } = group.item;
      const fault = (what: string, fix: string): LaunchFault => ({
        at,
        value: name,
        problem: `The target group ${name} ${what}.`,
        fix,
      });
      if (!TargetType) return notMade(FROM_OLDER_SNAPSHOT);
      if (TargetType !== "instance")
        return fault(
          `takes targets of the type ${TargetType}, not instances`,
          'Attach one with target_type = "instance".',
        );
      if (typeof vpc !== "string") return vpc;
      return !VpcId || VpcId === vpc
        ? PASSED
        : fault(`is in ${VpcId}, and the subnets are in ${vpc}`, `Attach a target group of ${vpc}.`);
    });
    return worstOf(verdicts);
  },
});
