import { isGoneAt, placementGroupOf } from "../../launch/facts";
import { launchRule, PASSED } from "../../launch/launch-rule";

export const placementGroupMissing = launchRule({
  name: "placement-group-missing",
  severity: "critical",
  meaning: "The placement group does not exist.",
  title: "The placement group exists",
  judge(settings, launching) {
    const at = settings.placementGroup;
    if (!at) return undefined;
    const group = placementGroupOf(settings, launching);
    if (group.status === "unread" || group.status === "not-made") return group;
    if (group.status === "found" && !group.item.State?.startsWith("delet")) return PASSED;
    return {
      at,
      value: String(at.value),
      problem: `The placement group ${at.value} ${isGoneAt(launching.moment)}.`,
      fix: `Create it again, or remove ${at.key}.`,
    };
  },
});
