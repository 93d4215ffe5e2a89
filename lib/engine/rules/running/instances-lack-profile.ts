import { unique } from "@/lib/base/collections";
import type { Json } from "@/lib/base/values";
import { blocksOf, dig, textOf } from "@/lib/base/values";
import { listed, plural } from "@/lib/base/words";
import { fleetInstances } from "@/lib/catalog/listings/fleet-instances";
import { templatesOfFleet } from "@/lib/catalog/listings/fleets";
import type { GroupInstance } from "@/lib/catalog/listings/group-instances";
import type { Instance } from "@/lib/catalog/listings/instances";
import { instances } from "@/lib/catalog/listings/instances";
import { launchConfigurations } from "@/lib/catalog/listings/launch-configurations";
import { iamId } from "@/lib/catalog/listings/roles";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { nodeGroup } from "@/lib/catalog/types/node-group";
import { lastSegment } from "@/lib/model/aws/arn";
import type { Lookups } from "@/lib/model/aws/lookups";
import { itemOf } from "@/lib/model/aws/lookups";
import type { Comparison } from "../../comparison";
import type { LiveResource } from "../../resource";
import { isLauncher, isRunning } from "../../resource";
import type { Rule } from "../../rule";
import { instancesNote, membersInService, sourceAttributeOf, versionNamed } from "../../running/members";

type Stray = { instance: Instance; expected: string[] };

function profileNameIn(profile: Json | undefined): string | undefined {
  const written = textOf(profile) ?? textOf(dig(profile, "Arn")) ?? textOf(dig(profile, "Name"));
  return written && lastSegment(written);
}

const strays = (instance: Instance | undefined, expected: string[]): Stray[] =>
  instance?.State === "running" &&
  expected.length > 0 &&
  !expected.some((name) => iamId(name) === iamId(instance.ProfileArn ?? ""))
    ? [{ instance, expected }]
    : [];

/** The profile of what the instance was launched from, which need not be what its group would launch now. */
function launchedWith(aws: Lookups, { LaunchConfigurationName, LaunchTemplate }: GroupInstance): string | undefined {
  if (LaunchConfigurationName)
    return profileNameIn(itemOf(aws.find(launchConfigurations, LaunchConfigurationName))?.IamInstanceProfile);
  return LaunchTemplate && profileNameIn(versionNamed(aws, LaunchTemplate)?.LaunchTemplateData.IamInstanceProfile);
}

function straysOfGroup(comparison: Comparison): Stray[] {
  const aws = comparison.lookups;
  return membersInService(comparison).flatMap((member) => {
    const instance = itemOf(aws.find(instances, member.InstanceId));
    return instance ? strays(instance, unique([launchedWith(aws, member)])) : [];
  });
}

function straysOfFleet(aws: Lookups, { name, live: { item } }: LiveResource): Stray[] {
  const specifications = blocksOf(dig(item, "SpotFleetRequestConfig", "LaunchSpecifications"));
  // With $Latest or $Default there is no telling which version an instance came from.
  const pinned = templatesOfFleet(item).map((template) =>
    /^\d+$/.test(template.Version ?? "") ? versionNamed(aws, template)?.LaunchTemplateData : undefined,
  );
  const expected = [...specifications, ...pinned].map((settings) => profileNameIn(settings?.IamInstanceProfile));
  if (expected.includes(undefined)) return [];
  const saved = aws.statusOf(fleetInstances) === "absent" ? [] : aws.where(fleetInstances, "SpotFleetRequestId", name);
  const members = unique([
    ...saved.map(({ InstanceId }) => itemOf(aws.find(instances, InstanceId))),
    ...aws.where(instances, "Fleet", name),
  ]);
  const names = unique(expected);
  return members.flatMap((instance) => strays(instance, names));
}

function attributeOf(resource: LiveResource): string {
  if (resource.definition === autoScalingGroup) return sourceAttributeOf(resource);
  return templatesOfFleet(resource.live.item).length > 0
    ? "launch_template_config"
    : "launch_specification.0.iam_instance_profile";
}

export const instancesLackProfile: Rule = {
  name: "instances-lack-profile",
  verdict: "drift",
  severity: "high",
  meaning: "Running instances do not have the instance profile that they were launched with.",
  check(comparison) {
    const { resource, lookups } = comparison;
    // A node group's instances are its Auto Scaling group's.
    if (!isLauncher(resource) || !isRunning(resource) || resource.definition === nodeGroup) return undefined;
    const found =
      resource.definition === autoScalingGroup ? straysOfGroup(comparison) : straysOfFleet(lookups, resource);
    if (found.length === 0) return [];
    const wanted = listed(unique(found.flatMap(({ expected }) => expected)).sort());
    const have = listed(unique(found.map(({ instance }) => profileNameIn(instance.ProfileArn) ?? "no profile")).sort());
    return [
      {
        target: resource,
        attribute: attributeOf(resource),
        attributeKey: "instances",
        summary: `${plural(found.length, "running instance")} of ${resource.name} ${found.length === 1 ? "has" : "have"} ${have} in place of ${wanted}.`,
        evidence: [instancesNote(found.map(({ instance }) => instance))],
        values: { state: wanted, aws: have },
        fix: "Associate the profile again (aws ec2 associate-iam-instance-profile), or replace the instances.",
      },
    ];
  },
};
