import { effectRule, placeOfUnchanged } from "../../plan/effect-rule";

export const phantomMisread = effectRule({
  name: "phantom-misread",
  verdict: "phantom",
  severity: "medium",
  meaning: "The provider reads a value back otherwise than it is written, so every plan changes it for nothing.",
  words: {
    misread: (effect, comparison) => ({
      ...placeOfUnchanged(effect, comparison),
      summary: `The plan changes ${effect.shown.path} of ${comparison.resource.name}, though AWS is as the configuration means it.`,
      evidence: [effect.why],
      fix: effect.fix,
      remedies: [effect.remedy],
      snippet:
        effect.remedy.kind === "ignore" ? `lifecycle {\n  ignore_changes = [${effect.remedy.path}]\n}` : undefined,
    }),
  },
});
