import type { Reference } from "@/lib/catalog/references";
import { lastSegment, parseArn } from "@/lib/model/aws/arn";
import type { Role } from "@/lib/model/aws/inventory";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { resourceKeyOf } from "./live";
import type { Fault } from "./resolve";
import type { World } from "./world";

const trusts = (role: Role, ...services: string[]): boolean =>
  !role.TrustedServices ||
  role.TrustedServices.some(
    (trusted) => trusted === "*" || services.some((service) => trusted.startsWith(`${service}.amazonaws.`)),
  );

function elsewhere(account: string | undefined, value: string, noun: string): Fault | undefined {
  const owner = parseArn(value)?.account;
  if (!owner || !account || owner === account) return undefined;
  return {
    rule: "out-of-reach",
    problem: `The ${noun} ${value} belongs to account ${owner}, so this account's listing cannot show whether it exists.`,
  };
}

function malformed({ kind, value }: Reference): Fault | undefined {
  const isArn = value.startsWith("arn:");
  const name = lastSegment(value);
  const fault = (problem: string, fix: string): Fault => ({ rule: "instance-profile-malformed", problem, fix });
  if (kind === "profileArn" && !isArn)
    return fault(
      `${value} is not an ARN, but stands in the field for the profile's ARN.`,
      "Give the profile's ARN there, or use the field for its name.",
    );
  if (kind === "profileName" && isArn)
    return {
      ...fault(
        `${value} is an ARN, but stands in the field for the profile's name.`,
        `Give only the name, ${name}, or use the field for the ARN.`,
      ),
      replacement: name,
    };
  if (!isArn && value.includes("/"))
    return {
      ...fault(
        `${value} has a path in it, and EC2 takes only a bare name or a full ARN.`,
        `Give only the name, ${name}.`,
      ),
      replacement: name,
    };
  return undefined;
}

function roleInPlaceOfProfile(world: World, reference: Reference): Fault | undefined {
  const name = lastSegment(reference.value);
  const holders = world.where(
    "profiles",
    GLOBAL,
    "role",
    (profile) => profile.Roles?.[0]?.RoleName.toLowerCase(),
    name.toLowerCase(),
  );
  const isRoleArn = parseArn(reference.value)?.resource.startsWith("role/");
  if (!isRoleArn && holders.length === 0 && world.find("roles", GLOBAL, name.toLowerCase()).status !== "found")
    return undefined;
  const holder = [...holders].sort((a, b) => a.InstanceProfileName.localeCompare(b.InstanceProfileName))[0];
  const replacement = reference.kind === "profileArn" ? holder?.Arn : holder?.InstanceProfileName;
  return {
    rule: "instance-profile-is-a-role",
    problem: `${name} is a role, not an instance profile.`,
    evidence: [
      holder
        ? `The instance profile ${holder.InstanceProfileName} holds that role.`
        : "No instance profile is known to hold that role.",
    ],
    fix: replacement
      ? `Set ${reference.key} to ${replacement}, the profile that holds this role.`
      : `Create an aws_iam_instance_profile for the role ${name}, and name that here.`,
    replacement,
  };
}

/** `wasManaged` says that a state holds a profile of this name: then it was deleted, even if a role shares the name. */
export function profileFault(
  world: World,
  account: string | undefined,
  reference: Reference,
  wasManaged: (key: string) => boolean,
): Fault | undefined {
  const { value } = reference;
  const early =
    elsewhere(account, value, "instance profile") ??
    (parseArn(value)?.resource.startsWith("role/") ? roleInPlaceOfProfile(world, reference) : malformed(reference));
  if (early) return early;
  const name = lastSegment(value);
  const key = resourceKeyOf("aws_iam_instance_profile", GLOBAL, name);
  const profile = world.find("profiles", GLOBAL, name.toLowerCase());
  if (profile.status === "unread")
    return { rule: "not-read", problem: `The instance profile ${name}`, unread: profile };
  if (profile.status === "gone") {
    const confusion = wasManaged(key) ? undefined : roleInPlaceOfProfile(world, reference);
    return (
      confusion ?? {
        rule: "instance-profile-missing",
        problem: `The instance profile ${name} does not exist.`,
        fix: `Create the instance profile ${name} again, or set ${reference.key} to one that exists.`,
        cause: `gone ${key}`,
      }
    );
  }
  const { Arn, Roles: [role] = [] } = profile.item;
  if (value.startsWith("arn:") && Arn && Arn.toLowerCase() !== value.toLowerCase())
    return {
      rule: "cannot-tell",
      problem: `The instance profile ${name} exists, but as ${Arn}, not as ${value}. EC2 may reject the other path.`,
      fix: `Use ${Arn}.`,
      replacement: Arn,
    };
  if (!role)
    return {
      rule: "instance-profile-has-no-role",
      problem: `The instance profile ${name} holds no role.`,
      consequence: "would launch instances with no credentials",
      fix: `Add a role to the instance profile ${name}.`,
      cause: `no role ${key}`,
    };
  if (trusts(role, "ec2")) return undefined;
  return {
    rule: "role-not-assumable",
    problem: `EC2 may not assume ${role.RoleName}, the role of the instance profile ${name}.`,
    consequence: "would launch instances with no credentials",
    fix: `Allow ec2.amazonaws.com in the trust policy of ${role.RoleName}.`,
  };
}

export function roleFault(world: World, account: string | undefined, { kind, value }: Reference): Fault | undefined {
  const foreign = elsewhere(account, value, "role");
  if (foreign) return foreign;
  const name = lastSegment(value);
  const role = world.find("roles", GLOBAL, name.toLowerCase());
  if (role.status === "unread") return { rule: "not-read", problem: `The role ${name}`, unread: role };
  if (role.status === "gone")
    return {
      rule: "role-missing",
      problem: `The role ${name} does not exist.`,
      fix: `Create the role ${name}, or name one that exists.`,
    };
  const service = kind === "fleetRole" ? "spotfleet" : "ec2";
  if (trusts(role.item, service)) return undefined;
  return {
    rule: "role-not-assumable",
    problem: `The trust policy of ${name} does not let ${service}.amazonaws.com assume it.`,
    fix: `Allow ${service}.amazonaws.com in the trust policy of ${name}.`,
  };
}
