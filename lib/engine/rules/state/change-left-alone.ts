import { differenceInWords, judgeDifferences } from "../../drift/differences";
import { failed } from "../../results";
import type { Rule } from "../../rule";

export const changeLeftAlone: Rule = {
  name: "change-left-alone",
  verdict: "notice",
  severity: "info",
  meaning:
    "An attribute differs, and Terraform leaves it: the code ignores it, or a JSON plan has seen it and plans nothing.",
  check: (comparison) =>
    judgeDifferences(comparison, ({ row, explanation, place }) =>
      explanation.by === "terraform"
        ? [failed({ ...place, summary: `${differenceInWords(row, place)} ${explanation.reason}` })]
        : [],
    ),
};
