import type { Rule } from "../../rule";

/** It has no check of its own: `subnets-exhausted` warns in its name. */
export const subnetExhausted: Rule = {
  name: "subnet-exhausted",
  verdict: "notice",
  severity: "medium",
  meaning: "Some of the subnets have no free address, or all have too few for the group's maximum size.",
};
