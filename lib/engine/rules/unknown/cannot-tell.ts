import type { Rule } from "../../rule";

/** It has no check of its own: other rules speak in its name. */
export const cannotTell: Rule = {
  name: "cannot-tell",
  verdict: "unknown",
  severity: "low",
  meaning: "The inputs do not hold enough to decide.",
};
