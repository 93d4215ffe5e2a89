import type { Rule } from "../../rule";

/** It has no check of its own: the rules about preconditions warn in its name. */
export const launchAtRisk: Rule = {
  name: "launch-at-risk",
  verdict: "notice",
  severity: "medium",
  meaning: "Some ways of launching fail while others work, or something will stop launches soon.",
};
