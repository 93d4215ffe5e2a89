import { keyPairs } from "@/lib/catalog/listings/key-pairs";
import { REFERS_TO } from "@/lib/catalog/referents";
import { referenceRule, unlessFound } from "../../launch/reference-rule";

export const keyPairMissing = referenceRule({
  name: "key-pair-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "The key pair does not exist in this region.",
  to: [REFERS_TO.keyPair],
  judge: (reference, { aws }) => unlessFound(aws.find(keyPairs, reference.value), reference),
});
