// The images and snapshots that the account owns, whether or not anything names them.

import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, recordOf, textOf } from "@/lib/base/values";
import type { ItemOf } from "../listing";
import {
  defineListing,
  FOR_HOUSEKEEPING,
  maybeFlag,
  maybeNumber,
  maybeText,
  OWNER,
  wasAskedFor,
  withTimes,
} from "../listing";
import { diskSnapshots } from "./disk-snapshots";
import { images } from "./images";

/** These delete what they made when its time is up, and restore from it until then. */
const KEEPERS: [name: string, tag: RegExp][] = [
  ["AWS Backup", /^aws:backup:/],
  ["Data Lifecycle Manager", /^(aws:dlm:|dlm:managed$)/],
];

const keeperOf = ({ Tags }: Attributes): string | undefined =>
  KEEPERS.find(([, tag]) => blocksOf(Tags).some(({ Key }) => tag.test(String(Key))))?.[0];

const imageSchema = z.object({
  ImageId: z.string(),
  Name: maybeText,
  State: maybeText,
  Public: maybeFlag,
  CreationDate: maybeText,
  LastLaunchedTime: maybeText,
  DeregistrationProtection: maybeText,
  Keeper: maybeText,
  Disks: z.array(z.object({ SnapshotId: maybeText, VolumeSize: maybeNumber })),
});
export type OwnImage = ItemOf<typeof imageSchema>;

export const ownImages = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "ownImages",
  noun: "account's own images",
  service: "ec2",
  call: "DescribeImages",
  input: images.input,
  key: "Images",
  isOwnAnswer: wasAskedFor(OWNER),
  schema: imageSchema,
  keep: (image) => ({
    ...withTimes(pick(image, ...Object.keys(imageSchema.shape)), "CreationDate", "LastLaunchedTime"),
    Keeper: keeperOf(image),
    Disks: blocksOf(image.BlockDeviceMappings).flatMap(({ Ebs }) =>
      Ebs ? pick(recordOf(Ebs), "SnapshotId", "VolumeSize") : [],
    ),
  }),
  id: (image) => image.ImageId,
  secondTo: images,
  byId: { inputFor: (owner) => ({ Owners: [owner] }) },
  saved: {
    file: "own-images",
    lines:
      "echo self | save_each own-images Images --owners ec2 describe-images --include-deprecated --include-disabled",
  },
});

const snapshotSchema = z.object({
  SnapshotId: z.string(),
  State: maybeText,
  StartTime: maybeText,
  VolumeSize: maybeNumber,
  /** The image for which EC2 made it. That may be gone. */
  MadeFor: maybeText,
  Keeper: maybeText,
});
export type OwnSnapshot = ItemOf<typeof snapshotSchema>;

/** EC2's own wording, when it creates an image and when it copies one. */
const MADE_FOR = /^(?:Created by CreateImage\(.*?\) for|Copied for DestinationAmi) (ami-[\da-f]+)/;

export const ownSnapshots = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "ownSnapshots",
  noun: "account's own snapshots",
  service: "ec2",
  call: "DescribeSnapshots",
  input: { MaxResults: 1000 },
  key: "Snapshots",
  isOwnAnswer: wasAskedFor(OWNER),
  schema: snapshotSchema,
  keep: (snapshot) => ({
    ...withTimes(pick(snapshot, "SnapshotId", "State", "StartTime", "VolumeSize"), "StartTime"),
    MadeFor: MADE_FOR.exec(textOf(snapshot.Description) ?? "")?.[1],
    Keeper: keeperOf(snapshot),
  }),
  id: (snapshot) => snapshot.SnapshotId,
  secondTo: diskSnapshots,
  byId: { inputFor: (owner) => ({ OwnerIds: [owner] }) },
  saved: {
    file: "own-snapshots",
    lines: "echo self | save_each own-snapshots Snapshots --owner-ids ec2 describe-snapshots",
  },
});

export const snapshotsOfImage = ({ Disks }: OwnImage): string[] => Disks.flatMap(({ SnapshotId }) => SnapshotId ?? []);
