import type { IamRole } from "@/lib/catalog/listings/roles";
import { iamId, roles } from "@/lib/catalog/listings/roles";
import type { Reference } from "@/lib/catalog/references";
import { lastSegment } from "@/lib/model/aws/arn";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { itemOf } from "@/lib/model/aws/lookups";
import {
  foreignAccountOf,
  NO_CREDENTIALS_FOLLOW,
  PROFILE_REFERENTS,
  ROLE_REFERENTS,
  resolveProfile,
} from "../../launch/iam";
import type { Fault, Following } from "../../launch/reference-rule";
import { referenceRule } from "../../launch/reference-rule";
import { cannotTell } from "../unknown/cannot-tell";

const covers = (services: string[] | undefined, service: string): boolean =>
  services?.some((each) => each === "*" || each.startsWith(`${service}.amazonaws.`)) ?? false;

function faultInTrust(
  { RoleName, TrustedServices, DeniedServices, IsTrustDamaged }: IamRole,
  service: string,
  problem: string,
): Fault | undefined {
  if (IsTrustDamaged)
    return {
      rule: cannotTell,
      problem: `The trust policy of ${RoleName} cannot be parsed, so who may assume it is not known.`,
      fix: "Save the role's listing again.",
    };
  if (!TrustedServices)
    return { isNotChecked: true, problem: `The trust policy of ${RoleName} was not in the listing.` };
  const isDenied = covers(DeniedServices, service);
  if (covers(TrustedServices, service) && !isDenied) return undefined;
  const principal = `${service}.amazonaws.com`;
  return {
    problem,
    fix: isDenied
      ? `Take the Deny for ${principal} out of the trust policy of ${RoleName}.`
      : `Allow ${principal} in the trust policy of ${RoleName}.`,
    isEndedBy: ({ action }) => action !== "no-op",
  };
}

function judgeProfile(reference: Reference, following: Following): Fault | undefined {
  const profile = resolveProfile(reference, following);
  const role = profile.status === "found" ? profile.item.Roles[0] : undefined;
  if (!role) return undefined;
  // A plan's trust policies are not read, so a role that it changes may be right afterwards.
  const change = following.moment === "planned" && following.estate.future?.provided(roles, GLOBAL, role.RoleName);
  if (change && change.action !== "no-op") return undefined;
  const fault = faultInTrust(
    role,
    "ec2",
    `EC2 may not assume ${role.RoleName}, the role of the instance profile ${lastSegment(reference.value)}.`,
  );
  return fault && { ...fault, consequence: NO_CREDENTIALS_FOLLOW };
}

export const roleNotAssumable = referenceRule({
  name: "role-not-assumable",
  verdict: "broken",
  severity: "high",
  meaning: "The role's trust policy does not let the service that needs it assume it.",
  to: [...PROFILE_REFERENTS, ...ROLE_REFERENTS],
  judge(reference, following) {
    if (PROFILE_REFERENTS.includes(reference.to)) return judgeProfile(reference, following);
    const role = foreignAccountOf(reference.value, following)
      ? undefined
      : itemOf(following.aws.find(roles, iamId(reference.value)));
    const service = reference.to.assumedBy ?? "ec2";
    return (
      role &&
      faultInTrust(
        role,
        service,
        `The trust policy of ${role.RoleName} does not let ${service}.amazonaws.com assume it.`,
      )
    );
  },
});
