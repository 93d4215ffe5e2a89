import { instanceTypeOf } from "../../launch/facts";
import { launchRule, PASSED } from "../../launch/launch-rule";

export const instanceTypeUnknown = launchRule({
  name: "instance-type-unknown",
  severity: "critical",
  meaning: "The region has no instance type of that name.",
  title: "The instance type exists",
  judge(settings, { aws }) {
    const at = settings.instanceType;
    if (!at) return undefined;
    const type = instanceTypeOf(settings, aws);
    if (type.status !== "gone") return type.status === "found" ? PASSED : type;
    return {
      at,
      value: String(at.value),
      problem: `There is no instance type ${at.value} in ${aws.region || "this region"}.`,
      fix: "Check its spelling, or pick a type that the region has.",
    };
  },
});
