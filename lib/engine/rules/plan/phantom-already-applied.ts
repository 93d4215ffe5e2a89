import { show } from "@/lib/diff/display";
import { effectRule, placeOfUnchanged } from "../../plan/effect-rule";
import { nounOf } from "../../resource";

const APPLY_IT = "Apply it: only the state changes.";

export const phantomAlreadyApplied = effectRule({
  name: "phantom-already-applied",
  verdict: "phantom",
  severity: "low",
  meaning: "AWS already has what the plan asks for; only the state is behind.",
  words: {
    "destroy-gone": (_effect, { resource }) => ({
      summary: `The plan destroys the ${nounOf(resource)} ${resource.name}, which is gone already.`,
      fix: APPLY_IT,
    }),
    "state-behind": (effect, comparison) => ({
      ...placeOfUnchanged(effect, comparison),
      summary: `AWS already has the planned ${effect.shown.path} of ${comparison.resource.name}. Only the state is behind.`,
      fix: "Run terraform apply -refresh-only, then plan again.",
    }),
    "default-filled": ({ name }, { resource }) => ({
      attribute: name,
      summary: `The plan only fills in the default of ${name} for ${resource.name}, as it does after an import. AWS does not hold it.`,
      values: { plan: show(resource.change?.after?.[name]) },
      fix: APPLY_IT,
    }),
  },
});
