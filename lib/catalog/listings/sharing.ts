// With whom an image or a snapshot is shared. AWS tells that of one at a time.

import * as z from "zod/mini";
import type { Json } from "@/lib/base/values";
import { blocksOf, textsOf } from "@/lib/base/values";
import type { ItemOf } from "../listing";
import { defineListing, FOR_HOUSEKEEPING } from "../listing";

export const EVERYONE = "all";

/** `With` holds account ids, the ARNs of organizations and their units, and `all`. */
const schema = z.object({ Id: z.string(), With: z.array(z.string()) });
export type Sharing = ItemOf<typeof schema>;

/** A grant of a kind that is not known here still counts as one. */
const granteesIn = (permissions: Json | undefined): string[] =>
  blocksOf(permissions).map(({ UserId, Group, OrganizationArn, OrganizationalUnitArn }) =>
    String(UserId ?? Group ?? OrganizationArn ?? OrganizationalUnitArn ?? "others"),
  );

const shared = { ...FOR_HOUSEKEEPING, isSingle: true, schema, id: ({ Id }: Sharing): string => Id } as const;

export const imageSharing = defineListing({
  ...shared,
  kind: "imageSharing",
  noun: "launch permissions of images",
  service: "ec2",
  call: "DescribeImageAttribute",
  input: { Attribute: "launchPermission" },
  probe: { ImageId: "ami-1a2b3c4d", DryRun: true },
  key: "ImageId",
  isOwnAnswer: ({ LaunchPermissions }) => Array.isArray(LaunchPermissions),
  keep: ({ ImageId, LaunchPermissions }) =>
    LaunchPermissions ? { Id: ImageId, With: granteesIn(LaunchPermissions) } : [],
  byId: { parameter: "ImageId" },
  saved: {
    file: "image-sharing",
    lines: `rm -f image-sharing-*.json
for id in $(aws ec2 describe-images --owners self --include-disabled --output text --query 'Images[].[ImageId]'); do
  save "image-sharing-$id" ec2 describe-image-attribute --attribute launchPermission --image-id "$id"
done`,
  },
});

export const snapshotSharing = defineListing({
  ...shared,
  kind: "snapshotSharing",
  noun: "permissions of snapshots",
  service: "ec2",
  call: "DescribeSnapshotAttribute",
  input: { Attribute: "createVolumePermission" },
  probe: { SnapshotId: "snap-1a2b3c4d", DryRun: true },
  key: "SnapshotId",
  isOwnAnswer: ({ CreateVolumePermissions }) => Array.isArray(CreateVolumePermissions),
  keep: ({ SnapshotId, CreateVolumePermissions, Asked }) =>
    CreateVolumePermissions ? { Id: textsOf(Asked)[0] ?? SnapshotId, With: granteesIn(CreateVolumePermissions) } : [],
  byId: { parameter: "SnapshotId" },
  saved: {
    file: "snapshot-sharing",
    lines: `rm -f snapshot-sharing-*.json
for id in $({ named 'snap-[0-9a-f]\\{8,\\}' own-images-*.json
  aws ec2 describe-snapshots --owner-ids self --filters 'Name=description,Values=*ami-*' --output text --query 'Snapshots[].[SnapshotId]'
} | sort -u); do
  save "snapshot-sharing-$id" ec2 describe-snapshot-attribute --attribute createVolumePermission --snapshot-id "$id"
done`,
  },
});
