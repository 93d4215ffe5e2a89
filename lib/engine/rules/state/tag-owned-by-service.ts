import { differencesMadeBy } from "../../drift/differences";
import type { Rule } from "../../rule";

export const tagOwnedByService: Rule = {
  name: "tag-owned-by-service",
  verdict: "notice",
  severity: "info",
  meaning: "An AWS service or a cluster controller added a tag.",
  check: differencesMadeBy("service"),
};
