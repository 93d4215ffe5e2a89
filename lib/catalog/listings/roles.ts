import * as z from "zod/mini";
import { extended } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { dig } from "@/lib/base/values";
import { lastSegment } from "@/lib/model/aws/arn";
import { canonicalPolicy, coversAction, policyReader, statementsIn, stringsIn } from "../iam-policy";
import { defineListing, maybeFlag, maybeText, maybeTexts, optional } from "../listing";

export const roleSchema = z.object({
  RoleName: z.string(),
  Arn: maybeText,
  /** The services that may assume it, and those that are denied outright. Absent when no policy came with it. */
  TrustedServices: maybeTexts,
  DeniedServices: maybeTexts,
  IsTrustDamaged: maybeFlag,
  /** Only after a plan, which does not show the trust policy. */
  UnseenTrust: optional(z.enum(["hidden", "after-apply"])),
  Path: maybeText,
  /** In canonical form. Absent in profiles. */
  TrustPolicy: maybeText,
});
export type IamRole = z.infer<typeof roleSchema>;

function servicesIn(statements: Attributes[]): string[] {
  return statements.flatMap(({ Principal }) =>
    Principal === "*" || !Principal || dig(Principal, "AWS") === "*" ? ["*"] : stringsIn(dig(Principal, "Service")),
  );
}

const trustIn = policyReader((document): Attributes | undefined => {
  const statements = statementsIn(document)?.filter((statement) => coversAction(statement, "sts:AssumeRole"));
  if (!statements) return undefined;
  // A Deny with a condition, or for all but some, may well not apply.
  const denied = servicesIn(
    statements.filter(({ Effect, Condition, Principal }) => Effect === "Deny" && !Condition && Principal),
  );
  return {
    TrustedServices: servicesIn(statements.filter(({ Effect }) => Effect === "Allow")),
    DeniedServices: denied.length > 0 ? denied : undefined,
  };
});

export const keepRole = ({ RoleName, Arn, AssumeRolePolicyDocument: document }: Attributes): Attributes => ({
  RoleName,
  Arn,
  ...(trustIn(document) ?? { IsTrustDamaged: document ? true : undefined }),
});

export const roles = defineListing({
  kind: "roles",
  noun: "roles",
  service: "iam",
  call: "ListRoles",
  input: { MaxItems: 1000 },
  token: "Marker",
  key: "Roles",
  schema: roleSchema,
  keep: (role) =>
    extended(keepRole(role), { Path: role.Path, TrustPolicy: canonicalPolicy(role.AssumeRolePolicyDocument) }),
  // IAM names ignore case.
  id: (role) => role.RoleName.toLowerCase(),
  use: "needed",
  isGlobal: true,
  saved: { file: "roles" },
});

/** IAM's listings know a name in lower case, without its path. */
export const iamId = (nameOrArn: string): string => lastSegment(nameOrArn).toLowerCase();
