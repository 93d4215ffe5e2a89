import pLimit, { type LimitFunction } from "p-limit";
import type { ListingKind } from "@/lib/model/aws/inventory";
import type { ClientConfig } from "./access";
import type { HasMiddleware } from "./genuine-answers";
import { genuineOnly } from "./genuine-answers";
import { withOptional } from "./optional-parameters";

function lazily<Sdk, Client extends HasMiddleware>(
  load: () => Promise<Sdk>,
  connect: (sdk: Sdk) => Client,
): <T>(use: (client: Client, sdk: Sdk) => Promise<T>) => Promise<T> {
  let opened: Promise<[Client, Sdk]> | undefined;
  return async (use) => {
    opened ??= load().then((sdk) => [genuineOnly(connect(sdk)), sdk]);
    return use(...(await opened));
  };
}

/** Asks for one page. `input` narrows the listing. */
export type Call = (input: object, token: string | undefined) => Promise<object>;
export type CalledKind = Exclude<ListingKind, "groupInstances" | "fleetInstances">;

export interface RegionApi {
  calls: Record<CalledKind, Call>;
  /** Bounds the calls that go by id, in this account and region alone. */
  inTurn: LimitFunction;
  identity(): Promise<{ Account?: string; Arn?: string }>;
  enabledRegions(): Promise<string[]>;
}

/** One client per service, since the adaptive rate limiter lives in the client. Page sizes are AWS's largest. */
export function regionApi(config: ClientConfig): RegionApi {
  const scaling = lazily(
    () => import("./sdk/autoscaling"),
    (sdk) => new sdk.AutoScalingClient(config),
  );
  const ec2 = lazily(
    () => import("./sdk/ec2"),
    (sdk) => new sdk.EC2Client(config),
  );
  const iam = lazily(
    () => import("./sdk/iam"),
    (sdk) => new sdk.IAMClient(config),
  );
  const elb = lazily(
    () => import("./sdk/elb"),
    (sdk) => new sdk.ElasticLoadBalancingV2Client(config),
  );
  const targets = lazily(
    () => import("./sdk/application-autoscaling"),
    (sdk) => new sdk.ApplicationAutoScalingClient(config),
  );
  const ssm = lazily(
    () => import("./sdk/ssm"),
    (sdk) => new sdk.SSMClient(config),
  );
  const sts = lazily(
    () => import("./sdk/sts"),
    (sdk) => new sdk.STSClient(config),
  );
  const MaxRecords = 100;
  const MaxResults = 1000;
  const templatePage = { MaxResults: 200, IncludeManagedResources: true };

  return {
    inTurn: pLimit(16),
    identity: () => sts((client, sdk) => client.send(new sdk.GetCallerIdentityCommand({}))),
    enabledRegions: () =>
      ec2(async (client, sdk) =>
        ((await client.send(new sdk.DescribeRegionsCommand({}))).Regions ?? [])
          .flatMap((region) => region.RegionName ?? [])
          .sort(),
      ),
    calls: {
      groups: (input, NextToken) =>
        scaling((client, sdk) =>
          client.send(new sdk.DescribeAutoScalingGroupsCommand({ MaxRecords, NextToken, ...input })),
        ),
      launchConfigurations: (input, NextToken) =>
        scaling((client, sdk) =>
          client.send(new sdk.DescribeLaunchConfigurationsCommand({ MaxRecords, NextToken, ...input })),
        ),
      policies: (input, NextToken) =>
        scaling((client, sdk) => client.send(new sdk.DescribePoliciesCommand({ MaxRecords, NextToken, ...input }))),
      scheduledActions: (input, NextToken) =>
        scaling((client, sdk) =>
          client.send(new sdk.DescribeScheduledActionsCommand({ MaxRecords, NextToken, ...input })),
        ),
      activities: (input, NextToken) =>
        scaling((client, sdk) =>
          client.send(new sdk.DescribeScalingActivitiesCommand({ MaxRecords, NextToken, ...input })),
        ),
      templates: withOptional(templatePage, (input, NextToken) =>
        ec2((client, sdk) => client.send(new sdk.DescribeLaunchTemplatesCommand({ NextToken, ...input }))),
      ),
      templateVersions: withOptional(templatePage, (input, NextToken) =>
        ec2((client, sdk) => client.send(new sdk.DescribeLaunchTemplateVersionsCommand({ NextToken, ...input }))),
      ),
      fleets: (input, NextToken) =>
        ec2((client, sdk) =>
          client.send(new sdk.DescribeSpotFleetRequestsCommand({ MaxResults, NextToken, ...input })),
        ),
      fleetHistory: (input, NextToken) =>
        ec2((client, sdk) =>
          client.send(
            new sdk.DescribeSpotFleetRequestHistoryCommand({
              SpotFleetRequestId: undefined,
              StartTime: undefined,
              MaxResults,
              NextToken,
              ...input,
            }),
          ),
        ),
      images: (input, NextToken) =>
        ec2((client, sdk) =>
          client.send(
            new sdk.DescribeImagesCommand({
              IncludeDeprecated: true,
              IncludeDisabled: true,
              MaxResults,
              NextToken,
              ...input,
            }),
          ),
        ),
      keyPairs: (input) => ec2((client, sdk) => client.send(new sdk.DescribeKeyPairsCommand(input))),
      securityGroups: (input, NextToken) =>
        ec2((client, sdk) => client.send(new sdk.DescribeSecurityGroupsCommand({ MaxResults, NextToken, ...input }))),
      subnets: (input, NextToken) =>
        ec2((client, sdk) => client.send(new sdk.DescribeSubnetsCommand({ MaxResults, NextToken, ...input }))),
      instances: (input, NextToken) =>
        ec2((client, sdk) => client.send(new sdk.DescribeInstancesCommand({ MaxResults, NextToken, ...input }))),
      profiles: (input, Marker) =>
        iam((client, sdk) => client.send(new sdk.ListInstanceProfilesCommand({ MaxItems: 1000, Marker, ...input }))),
      roles: (input, Marker) =>
        iam((client, sdk) => client.send(new sdk.ListRolesCommand({ MaxItems: 1000, Marker, ...input }))),
      targetGroups: (input, Marker) =>
        elb((client, sdk) => client.send(new sdk.DescribeTargetGroupsCommand({ PageSize: 400, Marker, ...input }))),
      scalingTargets: (input, NextToken) =>
        targets((client, sdk) =>
          client.send(
            new sdk.DescribeScalableTargetsCommand({ ServiceNamespace: "ec2", MaxResults: 50, NextToken, ...input }),
          ),
        ),
      imageAliases: (input) => ssm((client, sdk) => client.send(new sdk.GetParametersCommand({ Names: [], ...input }))),
    },
  };
}
