// The EBS volumes that an instance would get, and the KMS key of each.

import type { Attributes } from "@/lib/base/values";
import { isRecord, textOf } from "@/lib/base/values";
import { rootDeviceOf } from "@/lib/catalog/fields/disks";
import type { Disk } from "@/lib/catalog/launch-settings";
import { ONLY_ITEM } from "@/lib/catalog/listing";
import { defaultKey } from "@/lib/catalog/listings/default-key";
import { diskSnapshots } from "@/lib/catalog/listings/disk-snapshots";
import { encryptionDefault } from "@/lib/catalog/listings/encryption-default";
import type { Image } from "@/lib/catalog/listings/images";
import { foreignAliasName, keyAliases } from "@/lib/catalog/listings/key-aliases";
import { keyDetails } from "@/lib/catalog/listings/key-details";
import { kmsKeys } from "@/lib/catalog/listings/kms-keys";
import { lastSegment, parseArn } from "@/lib/model/aws/arn";
import type { Gone, Lookups, Unread } from "@/lib/model/aws/lookups";
import { GONE, itemOf } from "@/lib/model/aws/lookups";
import { passed } from "../results";
import { AFTER_APPLY_OR_SENSITIVE, atDisk, IMAGE_LISTINGS, imageOf } from "./facts";
import type { Settings } from "./graph";
import type { LaunchFault, Launching, LaunchResult, NotMade } from "./launch-results";
import { notFound, notMade, worstOf } from "./launch-results";

export interface Volume {
  device: string;
  /** The launch's own mapping of this device, and the image's. */
  own?: Disk;
  inImage?: Attributes;
  snapshotId?: string;
}

const ofImages = new WeakMap<Image, Volume[]>();

/** Thousands of launches can share an image, and most of its mappings are no volumes. */
function volumesOfImage(image: Image): Volume[] {
  const volumes =
    ofImages.get(image) ??
    (image.BlockDeviceMappings ?? []).flatMap(({ DeviceName: device = "", Ebs }) =>
      Ebs ? [{ device, inImage: Ebs, snapshotId: textOf(Ebs.SnapshotId) }] : [],
    );
  ofImages.set(image, volumes);
  return volumes;
}

export function volumesOf(settings: Settings, image: Image | undefined): Volume[] {
  const volumes = new Map<string, Volume>();
  for (const volume of image ? volumesOfImage(image) : []) volumes.set(volume.device, volume);
  for (const own of settings.disks?.value ?? []) {
    const device = own.device ?? (image && rootDeviceOf(image)) ?? "the root device";
    const inherited = volumes.get(device);
    if (own.isSuppressed || (own.virtualName && !own.ebs)) volumes.delete(device);
    else if (own.ebs)
      volumes.set(device, {
        device,
        inImage: inherited?.inImage,
        own,
        snapshotId: textOf(own.ebs.snapshot_id) ?? inherited?.snapshotId,
      });
  }
  return [...volumes.values()];
}

/** A key that a launch needs, as it is written or as AWS gives it. */
export interface KeyUse {
  written: string;
  device: string;
  at: LaunchFault["at"];
  /** The volume gets another key. This one must only be enabled, so that its snapshot can be read. */
  isOnlyOfSnapshot: boolean;
}

type Gap = Unread | NotMade;
const gapIn = (lookup: Gone | Gap): Gap | undefined => (lookup.status === "gone" ? undefined : lookup);

export const KEY_LISTINGS = [
  ...IMAGE_LISTINGS,
  diskSnapshots,
  encryptionDefault,
  defaultKey,
  keyAliases,
  kmsKeys,
  keyDetails,
];

function defaultKeyOf(aws: Lookups, isEncrypted: boolean): string | Gap | undefined {
  if (!isEncrypted) {
    const setting = aws.find(encryptionDefault, ONLY_ITEM);
    if (setting.status !== "found") return gapIn(setting);
    if (!setting.item.EbsEncryptionByDefault) return undefined;
  }
  const key = aws.find(defaultKey, ONLY_ITEM);
  return key.status === "found" ? key.item.KmsKeyId : gapIn(key);
}

/** The mapping's key, else that of the account's own encrypted snapshot, else the default key if it is encrypted at all. */
function keysOfVolume(
  { device, own, inImage, snapshotId }: Volume,
  at: LaunchFault["at"],
  aws: Lookups,
): (KeyUse | Gap)[] {
  const use = (written: string, isOnlyOfSnapshot = false): KeyUse => ({ written, device, at, isOnlyOfSnapshot });
  const named = own?.ebs?.kms_key_id;
  if (isRecord(named)) return [notMade(`The key of ${device} ${AFTER_APPLY_OR_SENSITIVE}.`)];
  // An image says whether its own snapshots are encrypted, so most need no lookup.
  const isKnownPlain = inImage?.SnapshotId === snapshotId && inImage?.Encrypted === false;
  const found = snapshotId && !isKnownPlain ? aws.find(diskSnapshots, snapshotId) : GONE;
  const snapshot = itemOf(found);
  const isOwn = snapshot?.Encrypted && (!aws.account || snapshot.OwnerId === aws.account);
  const snapshotKey = isOwn ? snapshot.KmsKeyId : undefined;
  const gaps = found.status === "unread" ? [found] : [];
  if (textOf(named)) return [use(String(named)), ...(snapshotKey ? [use(snapshotKey, true)] : []), ...gaps];
  if (snapshotKey) return [use(snapshotKey)];
  if (gaps.length > 0) {
    // Most snapshots turn out to be plain. Looking this up now has both read in one round of calls.
    aws.find(encryptionDefault, ONLY_ITEM);
    return gaps;
  }
  const isEncrypted = String(own?.ebs?.encrypted) === "true" || (snapshot?.Encrypted ?? inImage?.Encrypted) === true;
  const key = defaultKeyOf(aws, isEncrypted);
  return key === undefined ? [] : [typeof key === "string" ? use(key) : key];
}

export function keyUsesOf(settings: Settings, aws: Lookups): (KeyUse | Gap)[] {
  const image = imageOf(settings, aws);
  const gap = image.status === "found" ? undefined : gapIn(image);
  const volumes = volumesOf(settings, image.status === "found" ? image.item : undefined);
  const uses = volumes.flatMap((volume) => {
    const at = volume.own && settings.disks ? atDisk(settings.disks, volume.own) : settings.image;
    // Without the image there is no telling which snapshot, and so which key, a volume has.
    const isKnown = image.status === "found" || volume.own?.ebs?.kms_key_id;
    return at && isKnown ? keysOfVolume(volume, at, aws) : [];
  });
  return gap ? [...uses, gap] : uses;
}

export type ResolvedKey = { status: "open" } | { status: "found" | "gone"; id: string } | Gap;

export function isForeignKey(written: string, aws: Lookups): boolean {
  const arn = parseArn(written);
  return Boolean(arn && ((aws.account && arn.account !== aws.account) || (aws.region && arn.region !== aws.region)));
}

/** The key behind another account's ARN. For an alias, that is known only from its owner's snapshot or plan. */
export function identifyForeignKey(written: string, { estate, aws }: Launching): ResolvedKey | undefined {
  const { account, region, resource: name = "" } = parseArn(written) ?? {};
  if (aws.region && region !== aws.region) return undefined;
  if (!name.startsWith("alias/")) return { status: "found", id: lastSegment(written) };

  const [planned] = estate.world.recording(() => aws.find(keyAliases, foreignAliasName(account, name)));
  if (planned.status === "unread" && planned.inPlan) return planned;
  if (planned.status === "found") {
    const id = planned.item.TargetKeyId;
    return id ? { status: "found", id } : { status: "gone", id: written };
  }
  const owner = estate.inputs.foreignAliases?.find((each) => each.account === account && each.region === region);
  if (owner && !owner.targets) {
    const reason = `Which key ${written} stands for was not read in its account (${keyAliases.action}).`;
    return { status: "unread", listing: keyAliases, reason };
  }
  const id = owner?.targets?.[name];
  return id ? { status: "found", id } : undefined;
}

/** A plan of its owner's can show that such a key will be lost, though nothing here can show that it works. */
function resolveForeignKey(written: string, launching: Launching): ResolvedKey {
  const { estate, aws } = launching;
  const known = identifyForeignKey(written, launching);
  if (known && known.status !== "found") return known;
  const [key] = estate.world.recording(() => known && itemOf(aws.find(keyDetails, known.id)));
  return known && key && key.KeyState !== "Enabled"
    ? known
    : notMade(`The key ${written} is in another account or region, and cannot be read from here.`);
}

/** AWS's own key for EBS is always there and always open. */
export function resolveKey(written: string, launching: Launching): ResolvedKey {
  const { aws } = launching;
  const arn = parseArn(written);
  if (isForeignKey(written, aws)) return resolveForeignKey(written, launching);
  let id = (arn?.resource ?? written).replace(/^key\//, "");
  if (id.startsWith("alias/aws/")) return { status: "open" };
  if (id.startsWith("alias/")) {
    const alias = launching.aws.find(keyAliases, id);
    if (alias.status === "unread") return alias;
    if (alias.status === "gone" || !alias.item.TargetKeyId) return { status: "gone", id };
    id = alias.item.TargetKeyId;
  }
  const key = launching.aws.find(kmsKeys, id);
  return key.status === "found" || key.status === "gone" ? { status: key.status, id } : key;
}

/** Judges each key that a launch needs and that exists or is known to be gone. */
export function judgeKeys(
  settings: Settings,
  launching: Launching,
  judge: (key: { status: "found" | "gone"; id: string }, use: KeyUse) => LaunchResult,
): LaunchResult {
  const verdicts = keyUsesOf(settings, launching.aws).map((use): LaunchResult => {
    if ("status" in use) return notFound(use);
    const key = resolveKey(use.written, launching);
    if (key.status === "open") return passed();
    return "id" in key ? judge(key, use) : notFound(key);
  });
  // Without its image, there is no telling which keys a launch had.
  const isImageGone = verdicts.length === 0 && imageOf(settings, launching.aws).status === "gone";
  return isImageGone ? notFound(GONE) : worstOf(verdicts);
}
