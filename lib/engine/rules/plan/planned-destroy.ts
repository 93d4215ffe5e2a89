import { effectRule } from "../../plan/effect-rule";
import { adviceOnMove } from "../../plan/moves";
import { namesOfAll, nounOf } from "../../resource";

export const plannedDestroy = effectRule({
  name: "planned-destroy",
  verdict: "pending",
  severity: "medium",
  meaning: "The plan destroys the resource.",
  words: {
    destroy(_effect, comparison) {
      const { estate, resource } = comparison;
      return {
        summary: `The plan destroys the ${nounOf(resource)} ${resource.name}.`,
        affects: namesOfAll(estate.graph.usersOf(resource)),
        ...adviceOnMove(comparison),
      };
    },
  },
});
