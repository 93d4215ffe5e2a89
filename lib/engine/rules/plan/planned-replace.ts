import { effectRule } from "../../plan/effect-rule";
import { nounOf } from "../../resource";

export const plannedReplace = effectRule({
  name: "planned-replace",
  verdict: "pending",
  severity: "medium",
  meaning: "The plan replaces the resource on request, because it is tainted, or for no visible cause.",
  words: {
    replace(_effect, { resource }) {
      const why =
        resource.change?.requested || resource.stored?.tainted
          ? "because it is tainted or that was asked for"
          : "and does not show why";
      return { summary: `The plan replaces the ${nounOf(resource)} ${resource.name}, ${why}.` };
    },
  },
});
