import { resourceKeyOf } from "@/lib/catalog/resource-type";
import { effectRule } from "../../plan/effect-rule";
import { adviceOnMove, plannedNameOf } from "../../plan/moves";
import { nounOf } from "../../resource";

export const plannedCreate = effectRule({
  name: "planned-create",
  verdict: "pending",
  severity: "low",
  meaning: "The plan creates the resource.",
  words: {
    create(_effect, comparison) {
      const { estate, resource } = comparison;
      const name = resource.stored || !resource.change ? undefined : plannedNameOf(resource.change);
      const namesakes = name ? estate.claimsOn(resourceKeyOf(resource.definition, resource.region, name)) : [];
      const isTaken = namesakes.some(({ live, change }) => live && !change);
      return {
        summary: `The plan creates the ${nounOf(resource)} ${resource.name}.`,
        evidence: isTaken ? ["AWS already has one of that name, so the apply will fail unless it is imported."] : [],
        cause: `plan ${resource.key}`,
        ...adviceOnMove(comparison),
      };
    },
  },
});
