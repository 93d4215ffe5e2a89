import { subnets } from "@/lib/catalog/listings/subnets";
import { REFERS_TO } from "@/lib/catalog/referents";
import { referenceRule, unlessFound } from "../../launch/reference-rule";

export const subnetMissing = referenceRule({
  name: "subnet-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "A subnet does not exist.",
  to: [REFERS_TO.subnet],
  judge: (reference, { aws }) => unlessFound(aws.find(subnets, reference.value), reference),
});
