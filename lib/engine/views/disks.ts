import { extended, unique } from "@/lib/base/collections";
import { type Attributes, blocksOf, recordOf, textOf } from "@/lib/base/values";
import { rootDeviceOf } from "@/lib/catalog/fields/disks";
import { findImage } from "@/lib/catalog/listings/images";
import { volumes } from "@/lib/catalog/listings/volumes";
import type { Mapping } from "@/lib/catalog/shapes";
import type { Lookups } from "@/lib/model/aws/lookups";
import { itemOf } from "@/lib/model/aws/lookups";
import type { DiskRow, ResourceView } from "@/lib/model/findings/views";
import type { Comparison } from "../comparison";
import { describeSource } from "../launch/needs";
import { isLauncher } from "../resource";

const isSuppressed = ({ NoDevice }: Mapping): boolean => NoDevice !== undefined && NoDevice !== false;

function describe(mapping: Mapping): string {
  if (isSuppressed(mapping)) return "suppressed";
  if (mapping.VirtualName) return `instance store (${mapping.VirtualName})`;
  const { VolumeSize, VolumeType, Iops, Throughput, Encrypted, DeleteOnTermination } = recordOf(mapping.Ebs);
  const parts = [
    VolumeSize && `${VolumeSize} GiB`,
    VolumeType,
    Iops && `${Iops} IOPS`,
    Throughput && `${Throughput} MiB/s`,
    Encrypted && "encrypted",
    DeleteOnTermination === false && "kept after termination",
  ];
  return parts.filter(Boolean).join(", ") || "EBS, as AWS defaults it";
}

/** An override replaces only the settings that it names. */
function effective(inImage: Mapping | undefined, override: Mapping | undefined): string {
  if (override && isSuppressed(override)) return "no disk";
  return describe(override?.Ebs ? { Ebs: extended(inImage?.Ebs ?? {}, override.Ebs) } : (override ?? inImage ?? {}));
}

const rootFirst = (a: DiskRow, b: DiskRow): number => Number(b.root) - Number(a.root);

function folded(rows: DiskRow[]): DiskRow[] {
  const isPlain = (row: DiskRow): boolean => !row.override && row.effective.startsWith("instance store");
  const plain = rows.filter(isPlain);
  if (plain.length < 3) return rows;
  const summary = {
    device: `${plain[0]?.device} … ${plain.at(-1)?.device}`,
    root: false,
    image: `${plain.length} instance store mappings`,
    effective: "as many as the instance type has",
  };
  return [...rows.filter((row) => !isPlain(row)), summary];
}

function rowsOf(aws: Lookups, launcher: Attributes): DiskRow[] {
  const imageId = textOf(launcher.ImageId);
  const image = imageId ? itemOf(findImage(aws, imageId)) : undefined;
  const byDevice = (mappings: Mapping[]): Map<string | undefined, Mapping> =>
    new Map(mappings.map((mapping) => [mapping.DeviceName, mapping]));
  const [inImage, overrides] = [
    byDevice(image?.BlockDeviceMappings ?? []),
    byDevice(blocksOf(launcher.BlockDeviceMappings) as Mapping[]),
  ];
  const root = image && rootDeviceOf(image);
  const rows = unique([...inImage.keys(), ...overrides.keys()]).map((device): DiskRow => {
    const [own, override] = [inImage.get(device), overrides.get(device)];
    return {
      device,
      root: device === root,
      image: image ? own && describe(own) : "(image not read)",
      override: override && describe(override),
      effective: effective(own, override),
    };
  });
  return folded(rows.sort(rootFirst));
}

/** Most services have the same disks on the same image. */
function tableOf({ estate, lookups }: Comparison, launcher: Attributes): ResourceView["disks"] {
  const question = JSON.stringify([lookups.region, launcher.ImageId, launcher.BlockDeviceMappings]);
  const rows = estate.once(rowsOf, question, () => rowsOf(lookups, launcher));
  const title = [textOf(launcher.InstanceType), textOf(launcher.ImageId)].filter(Boolean).join(" on ");
  return rows.length === 0 ? [] : [{ title, rows }];
}

/** An instance's volumes can have been resized, added or detached since it was launched from its image. */
function attachedTo(aws: Lookups, instance: Attributes): ResourceView["disks"] {
  const imageId = textOf(instance.ImageId);
  const image = imageId ? itemOf(findImage(aws, imageId)) : undefined;
  const rows = blocksOf(instance.Disks).map(({ DeviceName, VolumeId, DeleteOnTermination }): DiskRow => {
    const volume = itemOf(aws.find(volumes, String(VolumeId)));
    const inImage = image?.BlockDeviceMappings?.find((mapping) => mapping.DeviceName === DeviceName);
    return {
      device: String(DeviceName),
      root: DeviceName === instance.RootDeviceName,
      image: image ? inImage && describe(inImage) : "(image not read)",
      effective: volume
        ? describe({ Ebs: { ...volume, VolumeSize: volume.Size, DeleteOnTermination } })
        : `(${VolumeId} not read)`,
    };
  });
  const title = [textOf(instance.InstanceType), imageId].filter(Boolean).join(" on ");
  return rows.length === 0 ? [] : [{ title, rows: rows.sort(rootFirst), isAttached: true }];
}

/** Without a launch template, EKS chooses the image and the device, and takes only the size. */
function sizedByNodeGroup({ diskSize, amiType }: Attributes): ResourceView["disks"] {
  // Bottlerocket keeps its system on a volume of its own.
  const root = !textOf(amiType)?.startsWith("BOTTLEROCKET");
  const size = `${diskSize} GiB`;
  const row = {
    device: root ? "system disk" : "data disk",
    root,
    image: "(chosen by EKS)",
    override: size,
    effective: size,
  };
  return [{ title: "The node group's disk_size", rows: [row] }];
}

/** A group has the disks of what it launches from, on the image that an override may put in its place. */
function settingsInAws({ estate, resource }: Comparison): Attributes[] {
  const own = resource.live?.source ?? resource.live?.item ?? {};
  if (own.LaunchSpecifications) return blocksOf(own.LaunchSpecifications);
  if (!isLauncher(resource)) return [own];
  const distinct = new Map<string, Attributes>();
  for (const { source, settings } of estate.graph.launchesOf(resource))
    if (source?.inAws)
      distinct.set(`${describeSource(source)} ${settings.image?.value}`, {
        BlockDeviceMappings: source.inAws.BlockDeviceMappings,
        ImageId: settings.image?.value,
        InstanceType: describeSource(source),
      });
  return [...distinct.values()];
}

/** By device: the image's mapping, the override, and what an instance would really get. */
export function diskTablesOf(comparison: Comparison): ResourceView["disks"] {
  const { aws, lookups, resource } = comparison;
  if (!aws) return [];
  const item = resource.live?.item ?? {};
  if (item.Disks) return attachedTo(lookups, item);
  if (item.diskSize) return sizedByNodeGroup(item);
  return settingsInAws(comparison).flatMap((settings) => tableOf(comparison, settings));
}
