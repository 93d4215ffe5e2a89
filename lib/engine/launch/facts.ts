// Lookups that several launch rules begin with.

import { sole, unique } from "@/lib/base/collections";
import type { Disk } from "@/lib/catalog/launch-settings";
import type { ItemOfListing } from "@/lib/catalog/listing";
import { imageAliases } from "@/lib/catalog/listings/image-aliases";
import type { Image } from "@/lib/catalog/listings/images";
import { findImage, images } from "@/lib/catalog/listings/images";
import type { InstanceType } from "@/lib/catalog/listings/instance-types";
import { instanceTypes } from "@/lib/catalog/listings/instance-types";
import { placementGroups } from "@/lib/catalog/listings/placement-groups";
import type { Subnet } from "@/lib/catalog/listings/subnets";
import { subnets } from "@/lib/catalog/listings/subnets";
import type { ListingKind, Lookup, Lookups, Unread } from "@/lib/model/aws/lookups";
import { GONE } from "@/lib/model/aws/lookups";
import type { NotApplicable, Unknown } from "../results";
import { cannotKnow, lacking, notApplicable, unknown, unused } from "../results";
import type { Held, Settings, When } from "./graph";
import type { LaunchFault, Launching, LaunchResult, NotMade } from "./launch-results";
import { notFound, notMade, worstOf } from "./launch-results";

type Known<Item> = Lookup<Item> | NotMade;

export const AFTER_APPLY_OR_SENSITIVE = "is sensitive, or known only after apply";
export const IMAGE_LISTINGS = [images, imageAliases];
export const IMAGE_AND_TYPE_LISTINGS = [...IMAGE_LISTINGS, instanceTypes];

/** Gone also stands for not set: either way there is nothing to judge here. */
export function imageOf({ image }: Settings, aws: Lookups): Known<Image> {
  if (!image) return GONE;
  return image.value ? findImage(aws, image.value) : notMade(`The image ${AFTER_APPLY_OR_SENSITIVE}.`);
}

/** Types that are chosen by their attributes are not judged. */
export function instanceTypeOf({ instanceType }: Settings, aws: Lookups): Known<InstanceType> {
  if (!instanceType) return GONE;
  return instanceType.value
    ? aws.find(instanceTypes, instanceType.value)
    : notMade(`The instance type ${AFTER_APPLY_OR_SENSITIVE}.`);
}

/** For rules about whether an image runs on a type. */
export function judgeImageOnType(
  settings: Settings,
  aws: Lookups,
  judge: (image: Image, type: InstanceType, at: Held<string>) => LaunchResult,
): LaunchResult {
  if (!settings.image || !settings.instanceType) return notApplicable();
  const [image, type] = [imageOf(settings, aws), instanceTypeOf(settings, aws)];
  if (type.status !== "found") return notFound(type);
  if (image.status !== "found") return notFound(image);
  return image.item.Architecture
    ? judge(image.item, type.item, settings.instanceType)
    : lacking(images, "their architecture");
}

/** Those that exist. One that is gone has a rule of its own. */
export function findEach<Item>(ids: string[], find: (id: string) => Lookup<Item>): Item[] | Unread {
  const items: Item[] = [];
  let unread: Unread | undefined;
  for (const found of ids.map(find))
    if (found.status === "found") items.push(found.item);
    else if (found.status === "unread") unread ??= found;
  return unread ?? items;
}

export const subnetsOf = (settings: Settings, aws: Lookups): Subnet[] | Unread =>
  findEach(settings.subnets?.value ?? [], (id) => aws.find(subnets, id));

/** Those of its subnets, else the ones that it names. None when they are not known before the apply. */
export function zonesOf(settings: Settings, aws: Lookups): string[] | Unread {
  if (!settings.subnets) return settings.zones?.value ?? [];
  const found = subnetsOf(settings, aws);
  return Array.isArray(found) ? unique(found.map((subnet) => subnet.AvailabilityZone)).sort() : found;
}

/** Its id, or why there is none to compare with. */
export function vpcOf(settings: Settings, aws: Lookups): string | Unknown | NotApplicable {
  const found = subnetsOf(settings, aws);
  if (!Array.isArray(found)) return unknown(found);
  if (found.some(({ VpcId }) => !VpcId)) return lacking(subnets, "their VPC");
  return sole(found.map(({ VpcId }) => VpcId)) ?? notApplicable();
}

export const isGoneAt = (when: When): string => (when === "now" ? "does not exist" : "would not exist after the plan");

/** The setting of one disk, to report on. */
export const atDisk = ({ target }: Held<Disk[]>, { path, key }: Disk): LaunchFault["at"] => ({ target, path, key });

export function judgeDisks(
  { disks }: Settings,
  judge: (disk: Disk, at: LaunchFault["at"]) => LaunchResult,
): LaunchResult {
  const attached = disks?.value?.filter((disk) => !disk.isSuppressed) ?? [];
  return disks ? worstOf(attached.map((disk) => judge(disk, atDisk(disks, disk)))) : unused();
}

/** For a fault that a rule or grant of the plan could end, where the plan does not show what that is added to. */
export function unlessPlanMayEndIt(
  { estate, when }: Launching,
  { kind }: ListingKind<never>,
  fault: LaunchFault,
): LaunchResult {
  return when === "planned" && estate.rehearsed?.unplaced.has(kind)
    ? cannotKnow(`${fault.problem} Another change in the plan may put that right.`)
    : fault;
}

export const CANNOT_REGISTER = "cannot register new instances, so AWS ends their launch";

export function placementGroupOf(
  { placementGroup }: Settings,
  launching: Launching,
): Known<ItemOfListing<typeof placementGroups>> {
  const name = placementGroup?.value;
  if (!name) return notMade(`The placement group ${AFTER_APPLY_OR_SENSITIVE}.`);
  if (!/^pg-[\da-f]{8,}$/.test(name)) return launching.aws.find(placementGroups, name);
  const found = launching.aws.findBy(placementGroups, "GroupId", name);
  return found.status === "gone"
    ? notMade(`The placement group ${name} is not listed. It may be shared from another account.`)
    : found;
}
