import { unique } from "@/lib/base/collections";
import type { Attributes, Json } from "@/lib/base/values";
import { isSecret, textsOf, UNKNOWN } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import type { Sibling, Surroundings } from "@/lib/diff/field";
import { flag, number, secret, set, strings, text } from "@/lib/diff/field";
import type { Row } from "@/lib/diff/rows";
import { lastSegment } from "@/lib/model/aws/arn";
import { GONE } from "@/lib/model/aws/lookups";
import { arn, caseless, identityFields, namePrefix, unlistedTagFields } from "../fields/common";
import { canonicalPolicy } from "../iam-policy";
import { compoundId, ownNameIn, parentIn } from "../listing";
import type { RolePolicy } from "../listings/role-policies";
import { policiesOfRole, rolePolicies } from "../listings/role-policies";
import type { IamRole } from "../listings/roles";
import { roles } from "../listings/roles";
import type { Excuse, Live } from "../resource-type";
import { defineType } from "../resource-type";

export const POLICY_ATTACHMENT = "aws_iam_role_policy_attachment";
export const EXCLUSIVE_ATTACHMENTS = "aws_iam_role_policy_attachments_exclusive";

function attachedPolicies({ RoleName }: Attributes, { aws }: Surroundings): Json {
  const attached = policiesOfRole(aws, String(RoleName));
  return Array.isArray(attached) ? attached.map(({ PolicyArn }) => PolicyArn) : UNKNOWN;
}

/**
 * A role's own list lags its attachments until its next refresh, so where it has any, that list counts only for what
 * AWS has too. So does an attachment that is judged itself: when its policy is detached, it is missing.
 */
function expected(stored: Attributes, siblings: Sibling[], aws: Attributes | undefined): Attributes {
  const attachments = siblings.filter(({ type }) => type.startsWith("aws_iam_"));
  if (attachments.length === 0) return stored;
  const live = textsOf(aws?.managed_policy_arns);
  const ifAttached = textsOf(stored.managed_policy_arns);
  const always: string[] = [];
  for (const { type, attributes } of attachments) {
    const policies = textsOf([attributes.policy_arn ?? attributes.policy_arns ?? null].flat());
    (type === POLICY_ATTACHMENT ? ifAttached : always).push(...policies);
  }
  const isExclusive = attachments.some(({ type }) => type === EXCLUSIVE_ATTACHMENTS);
  const besides = isExclusive ? [] : ifAttached.filter((policy) => live.includes(policy));
  return { ...stored, managed_policy_arns: unique([...always, ...besides]) };
}

function excuse(row: Row, { name }: Live, { siblings, hasAllStates }: Surroundings): Excuse | undefined {
  if (row.field.name !== "managed_policy_arns") return undefined;
  const [wanted, live] = [textsOf(row.cells.state?.raw), textsOf(row.cells.aws?.raw)];
  const isComplete = hasAllStates() || siblings().some(({ type }) => type === EXCLUSIVE_ATTACHMENTS);
  if (isComplete || wanted.some((policy) => !live.includes(policy))) return undefined;
  const extra = listed(
    live
      .filter((policy) => !wanted.includes(policy))
      .map(lastSegment)
      .sort(),
  );
  return { by: "addition", summary: `The role ${name} has ${extra}, which none of these states attaches.` };
}

export const role = defineType<IamRole & Attributes>({
  type: "aws_iam_role",
  noun: "role",
  listing: roles,
  completedBy: [rolePolicies],
  isNeverUnmanaged: true,
  roleIn: (id) => id,
  describe: (item) => ({ id: item.RoleName, name: item.RoleName, arn: item.Arn, item }),
  expected,
  excuse,
  trail: {
    create: "CreateRole",
    remove: "DeleteRole",
    update: ["UpdateAssumeRolePolicy"],
    byAttribute: { managed_policy_arns: ["AttachRolePolicy", "DetachRolePolicy"] },
  },
  fields: [
    text("name", { ...caseless, api: "RoleName", identifies: true, computed: true }),
    text("path", { awsDefault: "/", keptWhenOmitted: true }),
    text("assume_role_policy", {
      api: "TrustPolicy",
      keptWhenOmitted: true,
      canonical: (policy) => canonicalPolicy(policy) ?? policy,
      why: "It is the same policy, written in another order or form.",
      // Only a digest of one spelling is left of it.
      noDriftWhen: (state) => isSecret(state.assume_role_policy),
    }),
    strings("managed_policy_arns", { api: attachedPolicies, computed: true }),
    ...unlistedTagFields(),
    ...identityFields,
    arn,
    namePrefix,
    set("inline_policy", [text("name"), secret("policy")], {
      terraformOnly: "What policies say is not compared.",
      computed: true,
    }),
    text("permissions_boundary", { terraformOnly: "The listing of roles leaves it out." }),
    text("description", { terraformOnly: "It has no bearing on instances." }),
    number("max_session_duration", { terraformOnly: "It has no bearing on instances." }),
    flag("force_detach_policies", { terraformOnly: "Used only when destroying.", providerDefault: false }),
    text("create_date", { reading: "Assigned by AWS." }),
    text("unique_id", { reading: "Assigned by AWS." }),
  ],
});

export const policyAttachment = defineType<RolePolicy>({
  type: POLICY_ATTACHMENT,
  noun: "policy attachment",
  listing: rolePolicies,
  isNeverUnmanaged: true,
  parentType: role.type,
  roleIn: parentIn,
  idIn: (attachment) => compoundId(attachment.role, attachment.policy_arn),
  describe: (item) => ({
    id: `${item.RoleName}:${item.PolicyArn}`,
    name: `${item.RoleName}/${lastSegment(item.PolicyArn)}`,
    item,
  }),
  find(id, aws) {
    const attached = policiesOfRole(aws, parentIn(id));
    if (!Array.isArray(attached)) return attached;
    const item = attached.find(({ PolicyArn }) => PolicyArn === ownNameIn(id));
    return item ? { status: "found", item } : GONE;
  },
  trail: { create: "AttachRolePolicy", remove: "DetachRolePolicy", update: [] },
  fields: [
    text("role", { ...caseless, api: "RoleName", identifies: true }),
    text("policy_arn", { identifies: true }),
    ...identityFields,
  ],
});
