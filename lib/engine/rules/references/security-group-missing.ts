import { findSecurityGroup } from "@/lib/catalog/listings/security-groups";
import { REFERS_TO } from "@/lib/catalog/referents";
import { referenceRule, unlessFound } from "../../launch/reference-rule";

export const securityGroupMissing = referenceRule({
  name: "security-group-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "A security group does not exist.",
  to: [REFERS_TO.securityGroup],
  judge: (reference, { aws }) => unlessFound(findSecurityGroup(aws, reference.value), reference),
});
