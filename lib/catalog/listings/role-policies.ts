import * as z from "zod/mini";
import { blocksOf, textsOf } from "@/lib/base/values";
import type { Lookups, Unread } from "@/lib/model/aws/lookups";
import type { ItemOf } from "../listing";
import { defineListing } from "../listing";

// The managed policies that roles have.

const schema = z.object({ RoleName: z.string(), PolicyArn: z.string() });
export type RolePolicy = ItemOf<typeof schema>;

export const rolePolicyId = (role: string, policyArn: string): string => `${role}:${policyArn}`.toLowerCase();
const roleOf = ({ RoleName }: RolePolicy): string => RoleName.toLowerCase();

const shared = {
  noun: "roles' attached policies",
  schema,
  id: ({ RoleName, PolicyArn }: RolePolicy): string => rolePolicyId(RoleName, PolicyArn),
  use: "on-demand",
  isGlobal: true,
} as const;

/** One paged call has them for all roles. Its policy documents are dropped as they are read. */
export const rolePolicies = defineListing({
  ...shared,
  kind: "rolePolicies",
  service: "iam",
  call: "GetAccountAuthorizationDetails",
  input: { Filter: ["Role"], MaxItems: 1000 },
  probe: { MaxItems: 1 },
  token: "Marker",
  key: "RoleDetailList",
  keep: ({ RoleName, AttachedManagedPolicies }) =>
    blocksOf(AttachedManagedPolicies).map(({ PolicyArn }) => ({ RoleName, PolicyArn })),
  saved: {
    file: "role-policies",
    args: `--filter Role \\
  --query '{RoleDetailList: RoleDetailList[].{RoleName: RoleName, AttachedManagedPolicies: AttachedManagedPolicies}}'`,
  },
});

/** Only saved files hold these, one for each role. */
export const policiesByRole = defineListing({
  ...shared,
  kind: "policiesByRole",
  service: "iam",
  call: "ListAttachedRolePolicies",
  key: "AttachedPolicies",
  isOwnAnswer: ({ Asked }) => textsOf(Asked).length === 1,
  keep: ({ PolicyArn }, { Asked }) => ({ RoleName: textsOf(Asked)[0], PolicyArn }),
  secondTo: rolePolicies,
  read: false,
});

export function policiesOfRole(aws: Lookups, role: string): RolePolicy[] | Unread {
  const isSavedAlone = aws.statusOf(policiesByRole) === "whole" && aws.wasAsked(policiesByRole, role);
  if (isSavedAlone) return aws.where(policiesByRole, "RoleName", role);
  const absence = aws.absence(rolePolicies);
  return absence.status === "unread" ? absence : aws.where(rolePolicies, roleOf, role.toLowerCase());
}
