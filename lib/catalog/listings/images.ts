import * as z from "zod/mini";
import { pick, unique } from "@/lib/base/collections";
import type { Lookup, Lookups } from "@/lib/model/aws/lookups";
import { GONE } from "@/lib/model/aws/lookups";
import type { ItemOf, ListingDefinition } from "../listing";
import { defineListing, maybeFlag, maybeText, OWNER, optional, wasAskedFor, withTimes } from "../listing";
import type { Mapping } from "../shapes";
import { mappingSchema } from "../shapes";
import { IMAGE_ALIAS_PREFIX, imageAliases, imagesInUse } from "./image-aliases";

const schema = z.object({
  ImageId: z.string(),
  Name: maybeText,
  State: maybeText,
  RootDeviceName: maybeText,
  RootDeviceType: maybeText,
  BlockDeviceMappings: optional(z.array(mappingSchema)),
  Architecture: maybeText,
  BootMode: maybeText,
  EnaSupport: maybeFlag,
  ImdsSupport: maybeText,
  PlatformDetails: maybeText,
  DeprecationTime: maybeText,
  CreationDate: maybeText,
});
export type Image = ItemOf<typeof schema> & { BlockDeviceMappings?: Mapping[] };

export const images: ListingDefinition<Image> = defineListing({
  kind: "images",
  noun: "images",
  service: "ec2",
  call: "DescribeImages",
  input: { IncludeDeprecated: true, IncludeDisabled: true, MaxResults: 1000 },
  key: "Images",
  isOwnAnswer: (response) => !wasAskedFor(OWNER)(response),
  schema,
  keep: (image) => withTimes(pick(image, ...Object.keys(schema.shape)), "CreationDate"),
  id: (image) => image.ImageId,
  use: "needed",
  byId: { filter: "image-id" },
  async read(from) {
    const resolved = (await from.listing(imageAliases)).items.map((alias) => alias.ImageId);
    return from.readIds(
      images,
      unique([...(await imagesInUse(from)), ...resolved]).filter((id) => id.startsWith("ami-")),
    );
  },
  saved: {
    file: "images",
    args: "--include-deprecated --include-disabled",
    ids: "named 'ami-[0-9a-f]\\{8,\\}' groups.json configurations.json fleets.json versions-*.json parameter-*.json",
  },
});

/** By its id, or through the parameter that names it. */
export function findImage(aws: Lookups, id: string): Lookup<Image> {
  if (!id.startsWith(IMAGE_ALIAS_PREFIX)) return aws.find(images, id);
  const alias = aws.find(imageAliases, id.slice(IMAGE_ALIAS_PREFIX.length));
  if (alias.status !== "found") return alias;
  return alias.item.ImageId ? aws.find(images, alias.item.ImageId) : GONE;
}
