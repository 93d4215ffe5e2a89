import { unique } from "@/lib/base/collections";
import { type Attributes, blocksOf, recordOf, textOf } from "@/lib/base/values";
import { rootDeviceOf } from "@/lib/catalog/types/disks";
import type { Mapping } from "@/lib/model/aws/inventory";
import type { DiskRow, ResourceView } from "@/lib/model/findings/views";
import type { Examined } from "../context";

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
  return describe(override?.Ebs ? { Ebs: { ...inImage?.Ebs, ...override.Ebs } } : (override ?? inImage ?? {}));
}

function folded(rows: DiskRow[]): DiskRow[] {
  const plain = rows.filter((row) => !row.override && row.effective.startsWith("instance store"));
  if (plain.length < 3) return rows;
  const summary = {
    device: `${plain[0]?.device} … ${plain.at(-1)?.device}`,
    root: false,
    image: `${plain.length} instance store mappings`,
    effective: "as many as the instance type has",
  };
  return [...rows.filter((row) => !plain.includes(row)), summary];
}

function tableOf({ around }: Examined, launcher: Attributes): ResourceView["disks"] {
  const imageId = textOf(launcher.ImageId);
  const found = imageId ? around.image(imageId) : "unread";
  const image = typeof found === "string" ? undefined : found;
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
  const title = [textOf(launcher.InstanceType), imageId].filter(Boolean).join(" on ");
  return rows.length === 0 ? [] : [{ title, rows: folded(rows.sort((a, b) => Number(b.root) - Number(a.root))) }];
}

/** By device: the image's mapping, the override, and what an instance would really get. */
export function disksOf(examined: Examined): ResourceView["disks"] {
  const source = examined.aws && examined.subject.live?.source();
  if (!source) return [];
  return (source.LaunchSpecifications ? blocksOf(source.LaunchSpecifications) : [source]).flatMap((launcher) =>
    tableOf(examined, launcher),
  );
}
