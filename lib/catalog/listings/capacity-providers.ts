import * as z from "zod/mini";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, textsOf } from "@/lib/base/values";
import { lastSegment } from "@/lib/model/aws/arn";
import { defineListing, FOR_HOUSEKEEPING, maybeTags, maybeText, parentIn } from "../listing";

const shared = {
  service: "ecs",
  call: "DescribeCapacityProviders",
  input: { include: ["TAGS"], maxResults: 10 },
  token: "nextToken",
  key: "capacityProviders",
  schema: z.object({ name: z.string(), status: maybeText, Tags: maybeTags }),
  use: "on-demand",
  holdsResources: true,
} as const;

const keep = ({
  name,
  status,
  capacityProviderArn,
  autoScalingGroupProvider,
  managedInstancesProvider,
  tags,
}: Attributes): Attributes => ({
  name,
  status,
  capacityProviderArn,
  autoScalingGroupProvider,
  ProfileArn: dig(managedInstancesProvider, "instanceLaunchTemplate", "ec2InstanceProfileArn"),
  Tags: blocksOf(tags).map(({ key, value }) => ({ Key: key, Value: value })),
});

export const ecsClusters = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "ecsClusters",
  noun: "ECS clusters",
  service: "ecs",
  call: "ListClusters",
  token: "nextToken",
  key: "clusterArns",
  schema: z.object({ Name: z.string() }),
  keep: ({ Name }) => ({ Name: lastSegment(String(Name)) }),
  id: (cluster) => cluster.Name,
  saved: { file: "ecs-clusters" },
});

/** Those of ECS Managed Instances are listed only when their cluster is named. */
export const clusterProviders = defineListing({
  ...shared,
  kind: "clusterProviders",
  noun: "capacity providers of ECS clusters",
  isOwnAnswer: ({ Asked }) => textsOf(Asked).length === 1,
  keep: (provider, { Asked }) => ({ ...keep(provider), Cluster: textsOf(Asked)[0] }),
  id: ({ Cluster, name }) => `${Cluster}:${name}`,
  askedAs: parentIn,
  byId: { parameter: "cluster" },
  isGoneWhenNotFound: true,
  saved: {
    file: "cluster-providers",
    args: "--include TAGS",
    ids: "aws ecs list-clusters --output text --query 'clusterArns[].[@]' | sed 's|.*/||'",
  },
});

export const capacityProviders = defineListing({
  ...shared,
  kind: "capacityProviders",
  noun: "ECS capacity providers",
  isOwnAnswer: ({ Asked }) => textsOf(Asked).length === 0,
  keep,
  id: (provider) => provider.name,
  saved: {
    file: "capacity-providers",
    lines: `# The CLI does not page this call. A page keeps its token until the next one is saved.
rm -f capacity-providers-*.json; page=1 token=
while save "capacity-providers-$page" ecs describe-capacity-providers --include TAGS \${token:+--next-token "$token"}
  [ -f "capacity-providers-$page.json" ]; do
  [ -z "$token" ] || { sed 's/"nextToken"/"followedToken"/' "$last" > .page && mv .page "$last"; }
  last=capacity-providers-$page.json page=$((page + 1))
  token=$(sed -n 's/.*"nextToken": "\\([^"]*\\)".*/\\1/p' "$last")
  [ -n "$token" ] || break
done`,
  },
});
