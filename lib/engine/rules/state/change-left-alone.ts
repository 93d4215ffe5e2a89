import { differenceInWords, driftOf } from "../../drift/differences";
import type { Rule } from "../../rule";

export const changeLeftAlone: Rule = {
  name: "change-left-alone",
  verdict: "notice",
  severity: "info",
  meaning:
    "An attribute differs, and Terraform leaves it: the code ignores it, or a JSON plan has seen it and plans nothing.",
  check: (comparison) =>
    driftOf(comparison)?.differences.flatMap(({ explanation, place }) =>
      explanation.by === "terraform" ? { ...place, summary: `${differenceInWords(place)} ${explanation.reason}` } : [],
    ),
};
