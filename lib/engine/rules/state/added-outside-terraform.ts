import { differencesMadeBy } from "../../drift/differences";
import type { Rule } from "../../rule";

export const addedOutsideTerraform: Rule = {
  name: "added-outside-terraform",
  verdict: "notice",
  severity: "low",
  meaning: "An instance has a volume, or a role a policy, that none of the given states attaches.",
  check: differencesMadeBy("addition"),
};
