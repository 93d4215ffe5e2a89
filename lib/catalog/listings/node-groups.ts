import * as z from "zod/mini";
import { blocksOf, recordOf, textsOf } from "@/lib/base/values";
import { parseArn } from "@/lib/model/aws/arn";
import type { ItemOf } from "../listing";
import { defineListing, maybeTags, maybeText, ownNameIn, parentIn, withTimes } from "../listing";

// EKS has no call for all node groups: clusters lead to names, and each name takes a call.

const PAGED = { input: { maxResults: 100 }, token: "nextToken", use: "on-demand" } as const;
const NO_CLUSTER = "fleetdiff-access-test";

export const clusters = defineListing({
  ...PAGED,
  kind: "clusters",
  noun: "EKS clusters",
  service: "eks",
  call: "ListClusters",
  key: "clusters",
  // ECS describes its clusters under the same key.
  isOwnAnswer: (response) => blocksOf(response.clusters).length === 0 && !response.failures,
  schema: z.object({ Name: z.string() }),
  id: (cluster) => cluster.Name,
  saved: { file: "eks-clusters" },
});

export const nodeGroupNames = defineListing({
  ...PAGED,
  kind: "nodeGroupNames",
  noun: "node groups",
  service: "eks",
  call: "ListNodegroups",
  probe: { clusterName: NO_CLUSTER },
  key: "nodegroups",
  isOwnAnswer: ({ Asked }) => textsOf(Asked).length === 1,
  schema: z.object({ Cluster: z.string(), Name: z.string() }),
  keep: ({ Name }, { Asked }) => ({ Cluster: textsOf(Asked)[0], Name }),
  id: ({ Cluster, Name }) => `${Cluster}:${Name}`,
  askedAs: parentIn,
  byId: { parameter: "clusterName" },
  saved: { file: "eks-names", ids: "aws eks list-clusters --output text --query 'clusters[].[@]'" },
});

const schema = z.object({ clusterName: z.string(), nodegroupName: z.string(), status: maybeText, Tags: maybeTags });
export type NodeGroup = ItemOf<typeof schema>;

export const nodeGroups = defineListing({
  kind: "nodeGroups",
  noun: "node groups' settings",
  service: "eks",
  call: "DescribeNodegroup",
  probe: { clusterName: NO_CLUSTER, nodegroupName: "none" },
  key: "nodegroup",
  isSingle: true,
  schema,
  keep: ({ modifiedAt: _moves, createdAt, tags, ...group }) =>
    withTimes(
      {
        ...group,
        CreatedTime: createdAt,
        Tags: Object.entries(recordOf(tags)).map(([Key, Value]) => ({ Key, Value })),
      },
      "CreatedTime",
    ),
  id: (group) => `${group.clusterName}:${group.nodegroupName}`,
  use: "on-demand",
  holdsResources: true,
  byId: { inputFor: (id) => ({ clusterName: parentIn(id), nodegroupName: ownNameIn(id) }) },
  placeOf: (group) => parseArn(group.nodegroupArn),
  saved: {
    file: "eks-group",
    lines: `rm -f eks-group-*.json
for cluster in $(aws eks list-clusters --output text --query 'clusters[].[@]'); do
  for group in $(aws eks list-nodegroups --cluster-name "$cluster" --output text --query 'nodegroups[].[@]'); do
    save "eks-group-$cluster.$group" eks describe-nodegroup --cluster-name "$cluster" --nodegroup-name "$group"
  done
done`,
  },
});
