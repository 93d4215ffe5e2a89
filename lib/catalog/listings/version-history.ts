import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import { blocksOf, dig, recordOf } from "@/lib/base/values";
import { anyObject, defineListing, FOR_HOUSEKEEPING, maybeText, parentIn, withTimes } from "../listing";
import { templateVersions } from "./template-versions";

/** Every version of a template, with only what it names. Saved files need none: they hold every version whole. */
export const versionHistory = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "versionHistory",
  noun: "older launch template versions",
  service: "ec2",
  call: "DescribeLaunchTemplateVersions",
  optionalInput: templateVersions.optionalInput,
  key: "LaunchTemplateVersions",
  isOwnAnswer: ({ Asked }) => Boolean(Asked),
  schema: z.object({
    LaunchTemplateId: z.string(),
    VersionNumber: z.number(),
    CreateTime: maybeText,
    LaunchTemplateData: anyObject,
  }),
  keep(version) {
    const data = recordOf(version.LaunchTemplateData);
    const disks = blocksOf(data.BlockDeviceMappings).map((disk) => dig(disk, "Ebs", "SnapshotId"));
    return {
      ...withTimes(pick(version, "LaunchTemplateId", "VersionNumber", "CreateTime"), "CreateTime"),
      LaunchTemplateData: {
        ...pick(data, "ImageId", "KeyName", "IamInstanceProfile"),
        BlockDeviceMappings: disks.filter(Boolean).map((SnapshotId) => ({ Ebs: { SnapshotId } })),
      },
    };
  },
  id: (version) => `${version.LaunchTemplateId}:${version.VersionNumber}`,
  askedAs: parentIn,
  secondTo: templateVersions,
  byId: { parameter: "LaunchTemplateId" },
});
