import * as z from "zod/mini";
import { defineListing, maybeFlag, maybeNumber, maybeText, OWNER, wasAskedFor } from "../listing";

const schema = z.object({
  SnapshotId: z.string(),
  State: maybeText,
  StorageTier: maybeText,
  OwnerId: maybeText,
  VolumeSize: maybeNumber,
  Encrypted: maybeFlag,
  KmsKeyId: maybeText,
});

export const diskSnapshots = defineListing({
  kind: "diskSnapshots",
  noun: "EBS snapshots",
  service: "ec2",
  call: "DescribeSnapshots",
  input: { MaxResults: 1000 },
  key: "Snapshots",
  isOwnAnswer: (response) => !wasAskedFor(OWNER)(response),
  schema,
  id: (snapshot) => snapshot.SnapshotId,
  use: "on-demand",
  byId: { filter: "snapshot-id" },
  saved: {
    file: "snapshots",
    ids: "named 'snap-[0-9a-f]\\{8,\\}' configurations.json fleets.json versions-*.json images-*.json",
  },
});
