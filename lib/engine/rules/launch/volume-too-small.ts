import { diskSnapshots } from "@/lib/catalog/listings/disk-snapshots";
import { atDisk, findNamed, imageOf, worstOf } from "../../launch/facts";
import type { LaunchVerdict } from "../../launch/launch-rule";
import { launchRule, PASSED, unlessGone } from "../../launch/launch-rule";
import { volumesOf } from "../../launch/volumes";

export const volumeTooSmall = launchRule({
  name: "volume-too-small",
  severity: "critical",
  meaning: "A volume is smaller than the snapshot that it is made from.",
  title: "Each volume is as large as its snapshot",
  judge(settings, launching) {
    const { disks } = settings;
    if (!disks?.value?.some(({ ebs }) => Number(ebs?.volume_size) > 0)) return undefined;
    const image = imageOf(settings, launching.aws);
    const volumes = volumesOf(settings, image.status === "found" ? image.item : undefined);
    return worstOf(
      volumes.map(({ device, own, inImage, snapshotId }): LaunchVerdict => {
        const size = Number(own?.ebs?.volume_size);
        if (!own || !(size > 0)) return undefined;
        if (!snapshotId && !inImage) return image.status === "found" ? PASSED : unlessGone(image);
        let least = Number(inImage?.VolumeSize);
        if (snapshotId && snapshotId !== inImage?.SnapshotId) {
          const snapshot = findNamed(launching, diskSnapshots, snapshotId);
          if (snapshot.status !== "found") return unlessGone(snapshot);
          least = Number(snapshot.item.VolumeSize);
        }
        if (!snapshotId || !(size < least)) return PASSED;
        return {
          at: atDisk(disks, own),
          value: `${size} GiB`,
          problem: `${device} is ${size} GiB, and its snapshot ${snapshotId} needs ${least}.`,
          fix: `Set volume_size to ${least} or more, or leave it out.`,
        };
      }),
    );
  },
});
