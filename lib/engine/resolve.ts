import { shellQuoted } from "@/lib/base/words";
import type { Reference } from "@/lib/catalog/references";
import type { ReferenceKind } from "@/lib/diff/field";
import { lastSegment, parseArn } from "@/lib/model/aws/arn";
import type { ListingKind } from "@/lib/model/aws/inventory";
import { IMAGE_ALIAS_PREFIX } from "@/lib/model/aws/inventory";
import type { RuleName } from "@/lib/model/findings/verdicts";
import type { Context } from "./context";
import { resourceKeyOf } from "./live";
import { profileFault, roleFault } from "./resolve-iam";
import type { Holder } from "./subject";
import type { Lookup, Unread, World } from "./world";

/** Why a reference does not serve, or why nobody can say. */
export interface Fault {
  rule: RuleName;
  problem: string;
  /** What it means for a group, where that is not "cannot launch instances". */
  consequence?: string;
  evidence?: string[];
  fix?: string;
  /** The value that was probably meant. */
  replacement?: string;
  cause?: string;
  unread?: Unread;
}

export const TARGETS: Record<ReferenceKind, { listing: ListingKind; noun: string }> = {
  profile: { listing: "profiles", noun: "instance profile" },
  profileName: { listing: "profiles", noun: "instance profile" },
  profileArn: { listing: "profiles", noun: "instance profile" },
  role: { listing: "roles", noun: "role" },
  fleetRole: { listing: "roles", noun: "fleet role" },
  image: { listing: "images", noun: "image" },
  launchConfiguration: { listing: "launchConfigurations", noun: "launch configuration" },
  template: { listing: "templates", noun: "launch template" },
  keyPair: { listing: "keyPairs", noun: "key pair" },
  securityGroup: { listing: "securityGroups", noun: "security group" },
  subnet: { listing: "subnets", noun: "subnet" },
  targetGroup: { listing: "targetGroups", noun: "target group" },
};

function unless(
  found: Lookup<unknown>,
  rule: RuleName,
  { kind, value, key }: Reference,
  more: Partial<Fault> = {},
): Fault | undefined {
  const { noun } = TARGETS[kind];
  if (found.status === "found") return undefined;
  if (found.status === "unread") return { rule: "not-read", problem: `The ${noun} ${value}`, unread: found };
  return {
    rule,
    problem: `The ${noun} ${value} does not exist.`,
    fix: `Create the ${noun} again, or set ${key} to one that exists.`,
    ...more,
  };
}

function imageFault(world: World, region: string, reference: Reference): Fault | undefined {
  const image = world.image(region, reference.value);
  const fix = `Set ${reference.key} to an available image.`;
  if (image.status === "unread" && image.kind === "imageAliases") {
    const parameter = reference.value.slice(IMAGE_ALIAS_PREFIX.length).replace(/:[^:/]+$/, "");
    return {
      rule: "not-read",
      problem: `The image ${reference.value}`,
      unread: image,
      fix: `Allow ssm:GetParameters on that parameter: fleetdiff policy --image-parameters ${shellQuoted(parameter)} prints the policy. The export script saves it too.`,
    };
  }
  if (image.status === "found" && /^(deregistered|disabled|failed|error|invalid)$/.test(image.item.State ?? ""))
    return { rule: "image-unavailable", problem: `The image ${reference.value} is ${image.item.State}.`, fix };
  return unless(image, "image-unavailable", reference, {
    problem: `The image ${reference.value} is not available to this account.`,
    evidence: ["It was deregistered or disabled, or is no longer shared."],
    fix,
  });
}

function templateFault(world: World, region: string, reference: Reference): Fault | undefined {
  const template = world.template(region, reference.template ?? {});
  const version = reference.template?.Version;
  if (template.status !== "found")
    return unless(template, "launch-template-missing", reference, {
      cause: `gone ${resourceKeyOf("aws_launch_template", region, reference.value)}`,
    });
  if (!version || version.startsWith("$")) return undefined;
  const { LaunchTemplateName, LatestVersionNumber, DefaultVersionNumber } = template.item;
  return unless(world.version(region, template.item, version), "launch-template-missing", reference, {
    problem: `Version ${version} of the launch template ${LaunchTemplateName} does not exist.`,
    fix: `Name a version that exists: the latest is ${LatestVersionNumber}, the default ${DefaultVersionNumber}.`,
  });
}

function securityGroup(world: World, region: string, value: string): Lookup<unknown> {
  const [item] = value.startsWith("sg-")
    ? []
    : world.where("securityGroups", region, "name", (group) => group.GroupName, value);
  return item ? { status: "found", item } : world.find("securityGroups", region, value);
}

function targetGroupFault(world: World, region: string, reference: Reference): Fault | undefined {
  const found = world.find("targetGroups", region, reference.value);
  if (found.status !== "gone") return unless(found, "target-group-missing", reference);
  const name = parseArn(reference.value)?.resource.split("/")[1] ?? lastSegment(reference.value);
  const [successor] = world.where("targetGroups", region, "name", (group) => group.TargetGroupName, name);
  return unless(found, "target-group-missing", reference, {
    problem: `The target group ${name} ${successor ? "was deleted and made again, which gave it a new ARN" : "does not exist"}.`,
    consequence: "cannot register new instances, so AWS ends their launch",
    ...(successor && { fix: `Replace the old ARN with ${successor.TargetGroupArn}.` }),
  });
}

/** Follows one reference in what AWS has now. */
export function faultOf(context: Context, holder: Holder, reference: Reference): Fault | undefined {
  const { world } = context;
  const { region } = holder;
  const { kind, value } = reference;
  const account = context.inventory.account ?? holder.stored?.account;
  if (value.includes("${"))
    return {
      rule: "expression-leaked",
      problem: `${value} is the text of a Terraform expression that was never resolved.`,
      fix: "Apply what the expression reads first (terraform apply -target), then apply again.",
    };
  switch (kind) {
    case "profile":
    case "profileName":
    case "profileArn":
      return profileFault(world, account, reference, (key) => context.byKey.has(key));
    case "role":
    case "fleetRole":
      return roleFault(world, account, reference);
    case "image":
      return imageFault(world, region, reference);
    case "template":
      return templateFault(world, region, reference);
    case "targetGroup":
      return targetGroupFault(world, region, reference);
    case "launchConfiguration":
      return unless(world.find("launchConfigurations", region, value), "launch-configuration-missing", reference, {
        cause: `gone ${resourceKeyOf("aws_launch_configuration", region, value)}`,
      });
    case "keyPair":
      return unless(world.find("keyPairs", region, value), "key-pair-missing", reference);
    case "securityGroup":
      return unless(securityGroup(world, region, value), "security-group-missing", reference);
    case "subnet":
      return unless(world.find("subnets", region, value), "subnet-missing", reference);
  }
}
