import { withoutPositions } from "@/lib/catalog/references";
import { stepsOfKey } from "@/lib/model/terraform/code";
import { effectRule, placeOfUnchanged } from "../../plan/effect-rule";

const DYNAMIC_OVERRIDES = `dynamic "override" {
  for_each = compact(var.instance_types)
  content {
    instance_type = override.value
  }
}`;

export const phantomBlankOverride = effectRule({
  name: "phantom-blank-override",
  verdict: "phantom",
  severity: "low",
  meaning: "An override with an empty instance type is never sent, so every plan adds it again.",
  words: {
    "blank-override": (effect, comparison) => ({
      ...placeOfUnchanged(effect, comparison),
      summary: `The plan adds an override with an empty instance type to ${comparison.resource.name}. The provider never sends it, so every plan adds it again.`,
      evidence: ["Without the blank one, the planned overrides are those that AWS has, in the same order."],
      remedies: [{ kind: "drop-empty-blocks", steps: stepsOfKey(withoutPositions(effect.shown.path)) }],
      fix: "Make the overrides with a dynamic block. In Terraform 0.11, which has none, pass the list through compact() and write no more overrides than it has.",
      snippet: DYNAMIC_OVERRIDES,
    }),
  },
});
