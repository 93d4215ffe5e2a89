import { unique } from "@/lib/base/collections";
import { blocksOf, dig, type Json, textOf } from "@/lib/base/values";
import { listed, plural } from "@/lib/base/words";
import { lastSegment } from "@/lib/model/aws/arn";
import type { GroupInstance, Items, TemplateSpecification } from "@/lib/model/aws/inventory";
import { type Examined, templatesOf } from "../context";
import type { Draft } from "../draft";
import { isRunning, type LiveSubject } from "../subject";
import { itemOf, type World } from "../world";

type Instance = Items["instances"];

function profileName(profile: Json | undefined): string | undefined {
  const written = textOf(profile) ?? textOf(dig(profile, "Arn")) ?? textOf(dig(profile, "Name"));
  return written && lastSegment(written);
}

function versionOf(
  world: World,
  region: string,
  specification: TemplateSpecification,
): Items["templateVersions"] | undefined {
  const template = itemOf(world.template(region, specification));
  return template && itemOf(world.version(region, template, specification.Version || undefined));
}

export const membersOf = (world: World, group: LiveSubject): GroupInstance[] | undefined =>
  itemOf(world.find("groupInstances", group.region, group.name))?.Instances;

/** The profile of what the instance was launched from, which need not be what its group would launch now. */
function launchedWith(world: World, region: string, member: GroupInstance): string | undefined {
  if (member.LaunchConfigurationName)
    return profileName(
      itemOf(world.find("launchConfigurations", region, member.LaunchConfigurationName))?.IamInstanceProfile,
    );
  return (
    member.LaunchTemplate &&
    profileName(versionOf(world, region, member.LaunchTemplate)?.LaunchTemplateData?.IamInstanceProfile)
  );
}

function lackProfile(subject: LiveSubject, attribute: string, strays: Instance[], expected: string[]): Draft[] {
  if (strays.length === 0) return [];
  const wanted = listed(unique(expected).sort());
  const have = listed(unique(strays.map((instance) => profileName(instance.ProfileArn) ?? "no profile")).sort());
  return [
    {
      rule: "instances-lack-profile",
      holder: subject,
      attribute,
      attributeKey: "instances",
      summary: `${plural(strays.length, "running instance")} of ${subject.name} ${strays.length === 1 ? "has" : "have"} ${have} in place of ${wanted}.`,
      evidence: [`Instances: ${listed(strays.map((instance) => instance.InstanceId).sort(), 10)}.`],
      values: { state: wanted, aws: have },
      fix: "Associate the profile again (aws ec2 associate-iam-instance-profile), or replace the instances.",
    },
  ];
}

const hasOneOf = (instance: Instance, names: string[]): boolean =>
  names.some((name) => name.toLowerCase() === profileName(instance.ProfileArn)?.toLowerCase());

function groupInstances(world: World, group: LiveSubject): Draft[] {
  const { region, live } = group;
  const members = (membersOf(world, group) ?? []).filter((member) => member.LifecycleState === "InService");
  if (members.length === 0) return [];
  const configuration = textOf(live.item.LaunchConfigurationName);
  const attribute = configuration
    ? "launch_configuration"
    : live.item.MixedInstancesPolicy
      ? "mixed_instances_policy"
      : "launch_template";
  const strays = members.flatMap((member) => {
    const instance = itemOf(world.find("instances", region, member.InstanceId));
    const expected = instance?.State === "running" ? launchedWith(world, region, member) : undefined;
    return instance && expected && !hasOneOf(instance, [expected]) ? [{ instance, expected }] : [];
  });
  const drafts = lackProfile(
    group,
    attribute,
    strays.map(({ instance }) => instance),
    strays.map(({ expected }) => expected),
  );

  const current = templatesOf(group).map((specification) => versionOf(world, region, specification));
  if (current.includes(undefined)) return drafts;
  const isCurrent = ({ LaunchConfigurationName, LaunchTemplate }: GroupInstance): boolean =>
    configuration
      ? LaunchConfigurationName === configuration
      : current.some(
          (version) =>
            version?.LaunchTemplateId === LaunchTemplate?.LaunchTemplateId &&
            (LaunchTemplate?.Version?.startsWith("$") || String(version?.VersionNumber) === LaunchTemplate?.Version),
        );
  const outdated = members.filter((member) => !isCurrent(member));
  if (outdated.length === 0) return drafts;
  const origins = unique(
    outdated.map(
      (member) =>
        member.LaunchConfigurationName ??
        (member.LaunchTemplate ? `version ${member.LaunchTemplate.Version}` : "a deleted launch configuration"),
    ),
  ).sort();
  const now = configuration ?? `version ${listed(unique(current.map((version) => String(version?.VersionNumber))))}`;
  return [
    ...drafts,
    {
      rule: "instances-outdated",
      holder: group,
      attribute,
      summary: `${outdated.length} of ${plural(members.length, "instance")} of ${group.name} came from ${listed(origins)}; it would now launch ${now}.`,
      evidence: [`Instances: ${listed(outdated.map((member) => member.InstanceId).sort(), 10)}.`],
      fix: "Start an instance refresh, if they should follow.",
    },
  ];
}

function fleetInstances(world: World, fleet: LiveSubject): Draft[] {
  const { region, name } = fleet;
  const specifications = blocksOf(dig(fleet.live.item, "SpotFleetRequestConfig", "LaunchSpecifications"));
  // With $Latest or $Default there is no telling which version an instance came from.
  const pinned = templatesOf(fleet).map((template) =>
    /^\d+$/.test(template.Version ?? "") ? versionOf(world, region, template)?.LaunchTemplateData : undefined,
  );
  const expected = [...specifications, ...pinned].map((launcher) => profileName(launcher?.IamInstanceProfile));
  if (expected.length === 0 || expected.includes(undefined)) return [];
  const members = world
    .where("fleetInstances", region, "fleet", (member) => member.SpotFleetRequestId, name)
    .map((member) => itemOf(world.find("instances", region, member.InstanceId)));
  const instances = unique([
    ...members,
    ...world.where("instances", region, "fleet", (instance) => instance.Fleet, name),
  ]);
  const strays = instances.filter((instance) => instance.State === "running" && !hasOneOf(instance, unique(expected)));
  return lackProfile(
    fleet,
    specifications.length > 0 ? "launch_specification.0.iam_instance_profile" : "launch_template_config",
    strays,
    unique(expected),
  );
}

/** Running instances against what their group or fleet launches. */
export function instances({ context, subject }: Examined): Draft[] {
  if (!isRunning(subject)) return [];
  if (subject.type === "aws_autoscaling_group") return groupInstances(context.world, subject);
  return subject.type === "aws_spot_fleet_request" ? fleetInstances(context.world, subject) : [];
}
