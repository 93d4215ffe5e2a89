import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import type { ItemOf, ListingDefinition } from "../listing";
import {
  defineListing,
  FOR_HOUSEKEEPING,
  filter,
  maybeFlag,
  maybeNumber,
  maybeTags,
  maybeText,
  wasAskedFor,
} from "../listing";

const schema = z.object({
  VolumeId: z.string(),
  Size: maybeNumber,
  VolumeType: maybeText,
  Iops: maybeNumber,
  Throughput: maybeNumber,
  Encrypted: maybeFlag,
  KmsKeyId: maybeText,
  SnapshotId: maybeText,
  Tags: maybeTags,
});

export const volumes = defineListing({
  kind: "volumes",
  noun: "volumes",
  service: "ec2",
  call: "DescribeVolumes",
  input: { MaxResults: 500 },
  key: "Volumes",
  schema,
  keep: (volume) => ({ ...pick(volume, ...Object.keys(schema.shape)), Tags: volume.Tags ?? [] }),
  id: (volume) => volume.VolumeId,
  use: "on-demand",
  byId: { filter: "volume-id" },
  saved: { file: "volumes", ids: "named 'vol-[0-9a-f]\\{8,\\}' instances.json" },
});

const ENCRYPTED = "encrypted";
const keySchema = z.pick(schema, { VolumeId: true, KmsKeyId: true });

/** The key of every volume that has one. A scan cannot know which key someone will ask `uses` about. */
export const volumeKeys: ListingDefinition<ItemOf<typeof keySchema>> = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "volumeKeys",
  noun: "keys of volumes",
  service: "ec2",
  call: "DescribeVolumes",
  input: { ...volumes.input, Filters: [filter(ENCRYPTED, "true")] },
  key: "Volumes",
  isOwnAnswer: wasAskedFor(ENCRYPTED),
  schema: keySchema,
  id: (volume) => volume.VolumeId,
  secondTo: volumes,
  async read(from) {
    const { responses, failure } = await from.call(volumeKeys);
    return from.gather(volumeKeys, [
      { failure, responses: responses.map((page) => ({ ...page, Asked: [ENCRYPTED] })) },
    ]);
  },
});
