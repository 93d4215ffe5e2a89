import { pick } from "@/lib/base/collections";
import { userDataDigest } from "@/lib/base/digests";
import {
  type Attributes,
  blocksOf,
  dig,
  isRecord,
  type Json,
  listOf,
  recordOf,
  textOf,
  textsOf,
} from "@/lib/base/values";
import type { GroupInstance, Items, ListingKind, Role } from "@/lib/model/aws/inventory";

/** The CLI prints ISO 8601 with an offset, or epoch seconds; the SDK gives dates. */
function isoTime(value: Json | undefined): string | undefined {
  const time = new Date(typeof value === "number" ? value * 1000 : String(value));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function withTimes(source: Attributes, ...keys: string[]): Attributes {
  for (const key of keys) if (source[key] !== undefined) source[key] = isoTime(source[key]);
  return source;
}

function digestUserData(holder: Attributes): Attributes {
  const { UserData } = holder;
  if (UserData !== undefined) holder.UserData = typeof UserData === "string" ? userDataDigest(UserData, false) : "";
  return holder;
}

function trustedServices(document: Json | undefined): string[] | undefined {
  let policy = document;
  try {
    if (typeof document === "string") policy = JSON.parse(decodeURIComponent(document));
  } catch {
    return undefined;
  }
  if (!isRecord(policy) || !policy.Statement) return undefined;
  return blocksOf([policy.Statement].flat())
    .filter((statement) => statement.Effect === "Allow")
    .flatMap(({ Principal }) =>
      Principal === "*" || !Principal || dig(Principal, "AWS") === "*"
        ? ["*"]
        : [dig(Principal, "Service") ?? []].flat().map(String),
    );
}

const role = (source: Attributes): Role => ({
  RoleName: String(source.RoleName),
  Arn: textOf(source.Arn),
  TrustedServices: trustedServices(source.AssumeRolePolicyDocument),
});
const tagValue = (source: Attributes, key: string): string | undefined =>
  textOf(blocksOf(source.Tags).find((tag) => tag.Key === key)?.Value);

function fleet(source: Attributes): Attributes {
  const {
    FulfilledCapacity: _spot,
    OnDemandFulfilledCapacity: _onDemand,
    ...config
  } = recordOf(source.SpotFleetRequestConfig);
  for (const specification of blocksOf(config.LaunchSpecifications)) digestUserData(specification);
  return {
    ...source,
    ActivityStatus: source.ActivityStatus === "error" ? "error" : undefined,
    SpotFleetRequestConfig: withTimes(config, "ValidFrom", "ValidUntil"),
  };
}

interface Shape {
  /** The top-level key by which a response, or a saved file, is known. */
  key: string;
  /** What every entry must have. */
  required: string[];
  read: (entry: Attributes, response: Attributes) => Attributes | Attributes[];
}

const picking = (key: string, id: string, ...more: string[]): Shape => ({
  key,
  required: [id],
  read: (entry) => pick(entry, id, ...more),
});

/** How each response becomes items: without secrets, and without what moves on its own and no rule reads. */
export const SHAPES: Record<ListingKind, Shape> = {
  groups: {
    key: "AutoScalingGroups",
    required: ["AutoScalingGroupName", "MinSize", "MaxSize"],
    read: ({ Instances: _members, PredictedCapacity: _predicted, WarmPoolSize: _warm, ...group }) => group,
  },
  groupInstances: {
    key: "AutoScalingGroups",
    required: ["AutoScalingGroupName"],
    read: (group) =>
      group.Instances
        ? {
            AutoScalingGroupName: group.AutoScalingGroupName,
            Instances: blocksOf(group.Instances).map(
              (member) =>
                pick(
                  member,
                  "InstanceId",
                  "InstanceType",
                  "LifecycleState",
                  "WeightedCapacity",
                  "LaunchConfigurationName",
                  "LaunchTemplate",
                ) as GroupInstance,
            ),
          }
        : [],
  },
  launchConfigurations: {
    key: "LaunchConfigurations",
    required: ["LaunchConfigurationName", "ImageId"],
    read: digestUserData,
  },
  templates: {
    key: "LaunchTemplates",
    required: ["LaunchTemplateId", "LaunchTemplateName", "LatestVersionNumber"],
    read: (template) => template,
  },
  templateVersions: {
    key: "LaunchTemplateVersions",
    required: ["LaunchTemplateId", "VersionNumber"],
    read: ({ DefaultVersion: _moves, ...version }) => ({
      ...version,
      LaunchTemplateData: digestUserData(recordOf(version.LaunchTemplateData)),
    }),
  },
  fleets: { key: "SpotFleetRequestConfigs", required: ["SpotFleetRequestId", "SpotFleetRequestConfig"], read: fleet },
  profiles: {
    key: "InstanceProfiles",
    required: ["InstanceProfileName", "Roles"],
    read: (profile) => ({
      ...pick(profile, "InstanceProfileName", "InstanceProfileId", "Arn", "Path"),
      Roles: blocksOf(profile.Roles).map(role),
    }),
  },
  roles: { key: "Roles", required: ["RoleName"], read: role },
  images: {
    key: "Images",
    required: ["ImageId"],
    read: (image) => ({
      ...pick(image, "ImageId", "Name", "State", "RootDeviceName", "RootDeviceType"),
      BlockDeviceMappings: blocksOf(image.BlockDeviceMappings),
    }),
  },
  // Only an image id is kept of a parameter's value.
  imageAliases: {
    key: "Parameters",
    required: ["Name"],
    read: (parameter, response) => ({
      // One that was asked for by ARN answers by name.
      Name:
        textsOf(response.Asked).find((asked) => asked === `${parameter.ARN}${parameter.Selector ?? ""}`) ??
        `${parameter.Name}${parameter.Selector ?? ""}`,
      ImageId: /^ami-[\da-f]+$/.exec(String(parameter.Value))?.[0],
    }),
  },
  keyPairs: picking("KeyPairs", "KeyName"),
  securityGroups: picking("SecurityGroups", "GroupId", "GroupName", "VpcId"),
  subnets: picking("Subnets", "SubnetId", "AvailabilityZone", "AvailableIpAddressCount"),
  targetGroups: picking("TargetGroups", "TargetGroupArn", "TargetGroupName"),
  policies: picking("ScalingPolicies", "PolicyName", "AutoScalingGroupName", "Enabled"),
  scheduledActions: picking(
    "ScheduledUpdateGroupActions",
    "ScheduledActionName",
    "AutoScalingGroupName",
    "MinSize",
    "MaxSize",
    "DesiredCapacity",
  ),
  scalingTargets: picking("ScalableTargets", "ResourceId", "MinCapacity", "MaxCapacity"),
  instances: {
    key: "Reservations",
    required: ["Instances"],
    read: (reservation) =>
      blocksOf(reservation.Instances).map((instance) => ({
        InstanceId: instance.InstanceId,
        State: dig(instance, "State", "Name"),
        ProfileArn: dig(instance, "IamInstanceProfile", "Arn"),
        Group: tagValue(instance, "aws:autoscaling:groupName"),
        Fleet: tagValue(instance, "aws:ec2spot:fleet-request-id"),
      })),
  },
  fleetInstances: {
    key: "ActiveInstances",
    required: ["InstanceId"],
    read: (instance, response) => ({
      InstanceId: instance.InstanceId,
      SpotFleetRequestId: response.SpotFleetRequestId,
    }),
  },
  activities: {
    key: "Activities",
    required: ["ActivityId", "AutoScalingGroupName", "StartTime"],
    read: (activity) =>
      withTimes(
        pick(
          activity,
          "ActivityId",
          "AutoScalingGroupName",
          "StartTime",
          "StatusCode",
          "StatusMessage",
          "Description",
          "Cause",
        ),
        "StartTime",
      ),
  },
  fleetHistory: {
    key: "HistoryRecords",
    required: ["Timestamp"],
    read: (record, response) => ({
      SpotFleetRequestId: response.SpotFleetRequestId,
      Timestamp: isoTime(record.Timestamp),
      EventType: record.EventType,
      ...pick(recordOf(record.EventInformation), "EventSubType", "EventDescription"),
    }),
  },
};

export function missingField(kind: ListingKind, response: Attributes): string | undefined {
  const { key, required } = SHAPES[kind];
  const isSound = (entry: Json, name: string): boolean => {
    const value = dig(entry, name);
    return /(Name|Id|Arn)$/.test(name) ? typeof value === "string" : value !== undefined && value !== null;
  };
  return required.find((name) => !listOf(response[key]).every((entry) => isSound(entry, name)));
}

export const itemsIn = <K extends ListingKind>(kind: K, response: Attributes): Items[K][] =>
  blocksOf(response[SHAPES[kind].key]).flatMap((entry) => SHAPES[kind].read(entry, response)) as Items[K][];
