// Serves made-up fleets to the real SDK, with what the emulator lacks: failed launches, fleet history and CloudTrail.
import { setTimeout } from "node:timers/promises";
import { type Attributes, blocksOf, dig } from "@/lib/base/values";
import type { Fleet } from "@/lib/samples/fleet";
import { type AwsCall, answer, callOf, refuse } from "./aws-wire";
import { type Listening, listen } from "./http";

const LISTING_OF: Record<string, string> = {
  DescribeAutoScalingGroups: "groups",
  DescribeLaunchConfigurations: "configurations",
  DescribePolicies: "policies",
  DescribeAlarms: "alarms",
  DescribeInstanceRefreshes: "refreshes",
  DescribeScheduledActions: "schedules",
  DescribeLaunchTemplates: "templates",
  DescribeLaunchTemplateVersions: "versions",
  DescribeSpotFleetRequests: "fleets",
  DescribeImages: "images",
  DescribeKeyPairs: "keys",
  DescribeSecurityGroups: "securityGroups",
  DescribeSubnets: "subnets",
  DescribeTargetGroups: "targetGroups",
  DescribeScalableTargets: "scalingTargets",
  ListInstanceProfiles: "profiles",
  ListRoles: "roles",
  DescribeInstanceTypes: "instanceTypes",
  DescribeInstanceTypeOfferings: "offerings",
  DescribeSnapshots: "snapshots",
  DescribeSecurityGroupVpcAssociations: "securityGroupVpcs",
  DescribeLoadBalancers: "classicBalancers",
  DescribePlacementGroups: "placementGroups",
  DescribeCapacityReservations: "reservations",
  ListKeys: "kmsKeys",
  ListAliases: "keyAliases",
  ListGrants: "keyGrants",
  DescribeInstances: "instances",
  DescribeVolumes: "volumes",
  DescribeFleets: "ec2Fleets",
  DescribeLifecycleHooks: "hooks",
  DescribeCapacityProviders: "capacityProviders",
  GetAccountAuthorizationDetails: "rolePolicies",
  DescribeComputeEnvironments: "computeEnvironments",
  DescribeSpotInstanceRequests: "spotRequests",
  DescribeParameters: "imageParameters",
};

/** The listing that answers when a call asks for what the account owns. */
const OWN_LISTING_OF: Record<string, string> = { DescribeImages: "ownImages", DescribeSnapshots: "ownSnapshots" };

/** Calls that answer with one thing, and no list. */
const ANSWER_OF: Record<string, string> = {
  GetInstanceMetadataDefaults: "metadataDefaults",
  GetEbsEncryptionByDefault: "encryptionDefault",
  GetEbsDefaultKmsKeyId: "defaultKey",
  DescribeKey: "keyState",
  GetKeyPolicy: "keyPolicy",
  ListClusters: "clusters",
  ListNodegroups: "nodeGroupNames",
};

/** Calls about one thing: where each answer names it. */
const ID_IN_ANSWER_OF: Record<string, string[]> = {
  GetServiceQuota: ["Quota", "QuotaCode"],
  DescribeNodegroup: ["nodegroup", "nodegroupName"],
  DescribeInstanceAttribute: ["InstanceId"],
  DescribeImageAttribute: ["ImageId"],
  DescribeSnapshotAttribute: ["SnapshotId"],
};

export interface StandIn extends Listening {
  calls: (AwsCall & { at: number; isRefused?: boolean })[];
  latencyMs: number;
  /** Answers in place of the fleets', by action. A string is an error code. */
  answers: Record<string, (call: AwsCall) => Attributes | string | undefined>;
}

function pageOf(listing: Attributes, { input, service }: AwsCall): Attributes {
  const [field = "", all] = Object.entries(listing)[0] ?? [];
  const named =
    input["AutoScalingGroupNames.member.1"] ??
    input["LaunchConfigurationNames.member.1"] ??
    input["LaunchTemplateId.1"] ??
    input["FleetId.1"] ??
    dig(input, "AlarmNames", 0) ??
    input.ActionPrefix ??
    input.AutoScalingGroupName ??
    input.LaunchTemplateId;
  const items = blocksOf(all).filter((item) => !named || Object.values(item).flat().includes(named));
  const start = Number(input.NextToken ?? input.nextToken ?? input.Marker ?? 0);
  const end = start + Number(input.MaxRecords ?? input.MaxResults ?? input.maxResults ?? input.MaxItems ?? 1000);
  const more =
    end >= items.length
      ? {}
      : service === "iam"
        ? { IsTruncated: true, Marker: String(end) }
        : { [service === "ecs" ? "nextToken" : "NextToken"]: String(end) };
  return { [field]: items.slice(start, end), ...more };
}

/** The first fleet's account is the caller's own. Assuming a role gives a key that names the role's account. */
export async function startStandIn(fleets: Fleet[]): Promise<StandIn> {
  function outputOf(call: AwsCall): Attributes | string {
    const account = /^ASIA(\d{12})$/.exec(call.accessKey)?.[1] ?? fleets[0]?.account;
    if (call.action === "AssumeRole")
      return {
        Credentials: {
          AccessKeyId: `ASIA${String(call.input.RoleArn).split(":")[4]}`,
          SecretAccessKey: "testing",
          SessionToken: "testing",
          Expiration: new Date(Date.now() + 3_600_000).toISOString(),
        },
      };
    if (call.action === "DescribeRegions")
      return {
        Regions: fleets.filter((fleet) => fleet.account === account).map(({ region }) => ({ RegionName: region })),
      };
    const isGlobal = call.service === "iam" || call.service === "sts";
    const listings = fleets
      .find((fleet) => fleet.account === account && (isGlobal || fleet.region === call.region))
      ?.listings();
    if (call.action === "GetCallerIdentity") return listings?.identity ?? "AccessDenied";
    const pathToId = ID_IN_ANSWER_OF[call.action];
    if (pathToId) {
      const asked = call.input[pathToId.at(-1) ?? ""];
      return (
        Object.values(listings ?? {}).find((each) => dig(each, ...pathToId) === asked) ?? "ResourceNotFoundException"
      );
    }
    if (call.service === "ecs" && call.action === "ListClusters") return listings?.ecsClusters ?? {};
    if (call.input.cluster) return listings?.clusterProviders ?? {};
    if (call.action in ANSWER_OF) return listings?.[ANSWER_OF[call.action] ?? ""] ?? {};
    const listing = dig(listings, (call.input["Owner.1"] ? OWN_LISTING_OF : LISTING_OF)[call.action] ?? "") as
      | Attributes
      | undefined;
    return listing ? pageOf(listing, call) : {};
  }
  const standIn: StandIn = {
    calls: [],
    latencyMs: 0,
    answers: {},
    ...(await listen(async (request, body, response) => {
      const call = callOf(request, body);
      const noted: StandIn["calls"][number] = { ...call, at: Date.now() };
      standIn.calls.push(noted);
      if (standIn.latencyMs > 0) await setTimeout(standIn.latencyMs);
      const output = standIn.answers[call.action]?.(call) ?? outputOf(call);
      noted.isRefused = typeof output === "string";
      if (typeof output === "string") refuse(response, call, output);
      else answer(response, call, output);
    })),
  };
  return standIn;
}
