import { instanceTypeOf, placementGroupOf } from "../../launch/facts";
import { launchRule, PASSED, unlessGone } from "../../launch/launch-rule";

export const placementStrategyUnsupported = launchRule({
  name: "placement-strategy-unsupported",
  severity: "critical",
  meaning: "The instance type cannot be used in a placement group of that strategy.",
  title: "The instance type suits the placement group",
  judge(settings, launching) {
    const at = settings.placementGroup;
    if (!at) return undefined;
    const [group, type] = [placementGroupOf(settings, launching), instanceTypeOf(settings, launching.aws)];
    if (group.status !== "found") return unlessGone(group);
    if (type.status !== "found") return unlessGone(type);
    const [{ GroupName, Strategy }, { InstanceType, PlacementStrategies }] = [group.item, type.item];
    if (!Strategy || !PlacementStrategies || PlacementStrategies.includes(Strategy)) return PASSED;
    return {
      at,
      value: InstanceType,
      problem: `${InstanceType} cannot be used in ${GroupName}, a ${Strategy} placement group.`,
      fix: `Use an instance type that supports ${Strategy} placement, or another strategy.`,
    };
  },
});
