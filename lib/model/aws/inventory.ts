import type { Attributes, Digest } from "@/lib/base/values";
import { listed } from "@/lib/base/words";

export type Tag = { Key: string; Value?: string; PropagateAtLaunch?: boolean };
export type TemplateSpecification = { LaunchTemplateId?: string; LaunchTemplateName?: string; Version?: string };
type Item<Known> = Known & Attributes;

export type GroupInstance = {
  InstanceId: string;
  InstanceType?: string;
  LifecycleState?: string;
  WeightedCapacity?: string;
  LaunchConfigurationName?: string;
  LaunchTemplate?: TemplateSpecification;
};
export type Role = {
  RoleName: string;
  Arn?: string /** Absent when the policy was not readable. */;
  TrustedServices?: string[];
};
export type Mapping = Item<{ DeviceName?: string; VirtualName?: string; Ebs?: Attributes }>;

/** AWS's own shapes, less their secrets and what no rule reads. */
export interface Items {
  groups: Item<{
    AutoScalingGroupName: string;
    MinSize: number;
    MaxSize: number;
    DesiredCapacity: number;
    Tags?: Tag[];
  }>;
  groupInstances: { AutoScalingGroupName: string; Instances: GroupInstance[] };
  launchConfigurations: Item<{ LaunchConfigurationName: string; UserData?: Digest | "" }>;
  templates: Item<{
    LaunchTemplateId: string;
    LaunchTemplateName: string;
    DefaultVersionNumber: number;
    LatestVersionNumber: number;
    Tags?: Tag[];
  }>;
  templateVersions: Item<{ LaunchTemplateId: string; VersionNumber: number; LaunchTemplateData?: Attributes }>;
  fleets: Item<{
    SpotFleetRequestId: string;
    SpotFleetRequestState?: string;
    ActivityStatus?: string;
    SpotFleetRequestConfig?: Attributes;
    Tags?: Tag[];
  }>;
  profiles: Item<{ InstanceProfileName: string; Arn?: string; Roles?: Role[] }>;
  roles: Role;
  images: {
    ImageId: string;
    Name?: string;
    State?: string;
    RootDeviceName?: string;
    RootDeviceType?: string;
    BlockDeviceMappings?: Mapping[];
  };
  imageAliases: { Name: string; ImageId?: string };
  keyPairs: { KeyName: string };
  securityGroups: { GroupId: string; GroupName?: string; VpcId?: string };
  subnets: { SubnetId: string; AvailabilityZone?: string; AvailableIpAddressCount?: number };
  targetGroups: { TargetGroupArn: string; TargetGroupName?: string };
  policies: { AutoScalingGroupName: string; PolicyName: string; Enabled?: boolean };
  scheduledActions: {
    AutoScalingGroupName: string;
    ScheduledActionName: string;
    MinSize?: number;
    MaxSize?: number;
    DesiredCapacity?: number;
  };
  scalingTargets: { ResourceId: string; MinCapacity?: number; MaxCapacity?: number };
  instances: { InstanceId: string; State?: string; ProfileArn?: string; Group?: string; Fleet?: string };
  fleetInstances: { InstanceId: string; SpotFleetRequestId?: string };
  activities: {
    ActivityId: string;
    AutoScalingGroupName: string;
    StartTime: string;
    StatusCode?: string;
    StatusMessage?: string;
    Description?: string;
    Cause?: string;
  };
  fleetHistory: {
    SpotFleetRequestId: string;
    Timestamp: string;
    EventType?: string;
    EventSubType?: string;
    EventDescription?: string;
  };
}
export type ListingKind = keyof Items;

interface ListingFacts<K extends ListingKind> {
  action: string;
  noun: string;
  id: (item: Items[K]) => string;
  global?: true;
  /** Only adds evidence: without it the result is still complete. */
  optional?: true;
  /** Changes from one minute to the next, so it is stored apart from the resources' history. */
  churns?: true;
}

export const LISTINGS: { [K in ListingKind]: ListingFacts<K> } = {
  groups: {
    action: "autoscaling:DescribeAutoScalingGroups",
    noun: "Auto Scaling groups",
    id: (item) => item.AutoScalingGroupName,
  },
  groupInstances: {
    action: "autoscaling:DescribeAutoScalingGroups",
    noun: "group members",
    id: (item) => item.AutoScalingGroupName,
    optional: true,
    churns: true,
  },
  launchConfigurations: {
    action: "autoscaling:DescribeLaunchConfigurations",
    noun: "launch configurations",
    id: (item) => item.LaunchConfigurationName,
  },
  templates: { action: "ec2:DescribeLaunchTemplates", noun: "launch templates", id: (item) => item.LaunchTemplateId },
  templateVersions: {
    action: "ec2:DescribeLaunchTemplateVersions",
    noun: "launch template versions",
    id: (item) => `${item.LaunchTemplateId}:${item.VersionNumber}`,
  },
  fleets: {
    action: "ec2:DescribeSpotFleetRequests",
    noun: "spot fleet requests",
    id: (item) => item.SpotFleetRequestId,
  },
  // IAM names ignore case.
  profiles: {
    action: "iam:ListInstanceProfiles",
    noun: "instance profiles",
    id: (item) => item.InstanceProfileName.toLowerCase(),
    global: true,
  },
  roles: { action: "iam:ListRoles", noun: "roles", id: (item) => item.RoleName.toLowerCase(), global: true },
  images: { action: "ec2:DescribeImages", noun: "images", id: (item) => item.ImageId },
  imageAliases: { action: "ssm:GetParameters", noun: "image parameters", id: (item) => item.Name },
  keyPairs: { action: "ec2:DescribeKeyPairs", noun: "key pairs", id: (item) => item.KeyName },
  securityGroups: { action: "ec2:DescribeSecurityGroups", noun: "security groups", id: (item) => item.GroupId },
  subnets: { action: "ec2:DescribeSubnets", noun: "subnets", id: (item) => item.SubnetId, churns: true },
  targetGroups: {
    action: "elasticloadbalancing:DescribeTargetGroups",
    noun: "target groups",
    id: (item) => item.TargetGroupArn,
  },
  policies: {
    action: "autoscaling:DescribePolicies",
    noun: "scaling policies",
    id: (item) => `${item.AutoScalingGroupName}:${item.PolicyName}`,
    optional: true,
  },
  scheduledActions: {
    action: "autoscaling:DescribeScheduledActions",
    noun: "scheduled actions",
    id: (item) => `${item.AutoScalingGroupName}:${item.ScheduledActionName}`,
  },
  scalingTargets: {
    action: "application-autoscaling:DescribeScalableTargets",
    noun: "fleet scaling targets",
    id: (item) => item.ResourceId,
    optional: true,
  },
  instances: {
    action: "ec2:DescribeInstances",
    noun: "instances",
    id: (item) => item.InstanceId,
    optional: true,
    churns: true,
  },
  fleetInstances: {
    action: "ec2:DescribeSpotFleetInstances",
    noun: "fleet members",
    id: (item) => item.InstanceId,
    optional: true,
    churns: true,
  },
  activities: {
    action: "autoscaling:DescribeScalingActivities",
    noun: "scaling activities",
    id: (item) => item.ActivityId,
    optional: true,
    churns: true,
  },
  fleetHistory: {
    action: "ec2:DescribeSpotFleetRequestHistory",
    noun: "fleet history",
    id: (item) => `${item.SpotFleetRequestId}:${item.Timestamp}:${item.EventSubType}`,
    optional: true,
    churns: true,
  },
};
export const LISTING_KINDS = Object.keys(LISTINGS) as ListingKind[];
export const idOf = <K extends ListingKind>(kind: K, item: Items[K]): string => LISTINGS[kind].id(item);

export const GLOBAL = "global";
/** The region of saved listings that name none. It matches any state's. */
export const ANY_REGION = "";

export type ListingStatus = "whole" | "absent" | "truncated" | "refused" | "failed";

export interface Listing<K extends ListingKind = ListingKind> {
  kind: K;
  region: string;
  status: ListingStatus;
  reason?: string;
  /** For a listing by id: the ids that it speaks for. */
  asked?: string[];
  items: Items[K][];
}

export interface Inventory {
  account?: string;
  origin: "live" | "imported";
  /** When the reading began. Saved CLI output does not say. */
  takenAt?: string;
  regions: string[];
  /** Left out, because the organization denies them and no state has resources there. */
  deniedRegions?: string[];
  listings: Listing[];
}

export const itemsOf = <K extends ListingKind>(listings: Listing[], kind: K): Items[K][] =>
  listings.flatMap((listing) => (listing.kind === kind ? (listing.items as Items[K][]) : []));

/** What states and plans name in one region, for the listings that go by id. */
export interface Wanted {
  /** Some fleet resource of a state or plan is in this region, or may be. */
  hasResources: boolean;
  images: string[];
  templateVersions: TemplateSpecification[];
}

export const IMAGE_ALIAS_PREFIX = "resolve:ssm:";

export const deniedRegionsNote = (regions: string[]): string[] =>
  regions.length === 0
    ? []
    : [
        `Left out: ${listed(regions, 40)}. A service control policy denies access there, and no state has resources there.`,
      ];
