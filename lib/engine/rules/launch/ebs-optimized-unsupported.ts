import { instanceTypeOf } from "../../launch/facts";
import { launchRule, PASSED, unlessGone } from "../../launch/launch-rule";

export const ebsOptimizedUnsupported = launchRule({
  name: "ebs-optimized-unsupported",
  severity: "critical",
  meaning: "ebs_optimized is set for an instance type that cannot be.",
  title: "The instance type can be EBS-optimized",
  judge(settings, { aws }) {
    const at = settings.ebsOptimized;
    if (at?.value !== "true") return undefined;
    const type = instanceTypeOf(settings, aws);
    if (type.status !== "found") return unlessGone(type);
    const { InstanceType, EbsOptimizedSupport } = type.item;
    if (EbsOptimizedSupport !== "unsupported") return PASSED;
    return {
      at,
      value: InstanceType,
      problem: `ebs_optimized is set, and ${InstanceType} cannot be EBS-optimized.`,
      fix: "Remove ebs_optimized, or use a type that supports it.",
    };
  },
});
