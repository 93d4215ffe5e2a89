import { iamId, roles } from "@/lib/catalog/listings/roles";
import { REFERS_TO } from "@/lib/catalog/referents";
import { lastSegment } from "@/lib/model/aws/arn";
import { foreignAccountOf, inOtherAccount, ROLE_REFERENTS } from "../../launch/iam";
import { referenceRule } from "../../launch/reference-rule";
import { mustExist } from "../../launch/references";

export const roleMissing = referenceRule({
  name: "role-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "The role of a fleet, a node group, a lifecycle hook or a planned profile does not exist.",
  to: ROLE_REFERENTS,
  reads: [roles],
  judge(reference, following) {
    const account = foreignAccountOf(reference.value, following);
    if (account) return inOtherAccount(reference, account);
    const name = lastSegment(reference.value);
    const role = following.aws.find(roles, iamId(name));
    return mustExist(
      role,
      { to: REFERS_TO.role, value: name, key: reference.key },
      { fix: `Create the role ${name}, or name one that exists.` },
    );
  },
});
