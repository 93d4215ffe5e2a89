import { securityGroupVpcs } from "@/lib/catalog/listings/security-group-vpcs";
import { securityGroups } from "@/lib/catalog/listings/security-groups";
import { itemOf } from "@/lib/model/aws/lookups";
import { FROM_OLDER_SNAPSHOT, findNamed, vpcOf, worstOf } from "../../launch/facts";
import type { LaunchVerdict } from "../../launch/launch-rule";
import { launchRule, notMade, PASSED, unlessGone } from "../../launch/launch-rule";

export const securityGroupInOtherVpc = launchRule({
  name: "security-group-in-other-vpc",
  severity: "critical",
  meaning: "A security group belongs to another VPC than the subnets, and is not associated with theirs.",
  title: "The security groups are in the subnets' VPC",
  judge(settings, launching) {
    const { aws } = launching;
    const at = settings.securityGroups;
    const vpc = at?.value && vpcOf(settings, aws);
    if (!at?.value || typeof vpc !== "string") return typeof vpc === "object" ? vpc : undefined;
    const verdicts = at.value
      .filter((id) => id.startsWith("sg-"))
      .map((id): LaunchVerdict => {
        const group = findNamed(launching, securityGroups, id);
        if (group.status !== "found") return unlessGone(group);
        const own = group.item.VpcId;
        if (!own) return notMade(FROM_OLDER_SNAPSHOT);
        if (own === vpc) return PASSED;
        const association = aws.find(securityGroupVpcs, `${id} ${vpc}`);
        if (association.status === "unread") return association;
        if (itemOf(association)?.State === "associated") return PASSED;
        return {
          at,
          value: id,
          problem: `The security group ${id} is in ${own}, and the subnets are in ${vpc}.`,
          fix: `Use a security group of ${vpc}, or associate this one with it.`,
        };
      });
    return worstOf(verdicts);
  },
});
