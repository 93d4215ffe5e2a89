import type { Attributes } from "@/lib/base/values";
import { dig, recordOf, textOf } from "@/lib/base/values";
import { volumeFields } from "@/lib/catalog/fields/common";
import { EBS, ROOT } from "@/lib/catalog/fields/disks";
import { showCell } from "@/lib/diff/display";
import { flag } from "@/lib/diff/field";
import { bodyLines, indent } from "@/lib/diff/hcl";
import type { Row } from "@/lib/diff/rows";
import type { Words } from "../../plan/effect-rule";
import { effectRule, placeOfUnchanged } from "../../plan/effect-rule";
import { refiledDisksIn } from "../../plan/effects";

const whereFiled = (disk: Row): string =>
  `AWS has ${showCell(disk, "aws")}${disk.member === "root" ? " on the image's root device" : ""}; Terraform had filed it under ${disk.cells.before?.source}.`;

function movingRootDisk(device: string, disk: Attributes): Partial<Words> {
  const fields = [...volumeFields, flag("encrypted"), flag("delete_on_termination", { awsDefault: true })];
  return {
    fix: `Do not apply. ${device} is the root device: write that disk as a ${ROOT}, without device_name.`,
    snippet: [`${ROOT} {`, ...indent(bodyLines(fields, disk)), "}"].join("\n"),
    remedies: [{ kind: "move-root-disk", device }],
  };
}

export const phantomBlockDevice = effectRule({
  name: "phantom-block-device",
  verdict: "phantom",
  severity: "medium",
  meaning: "The plan changes disks that AWS already has exactly so.",
  words: {
    "same-disks"(effect, comparison) {
      const refiled = refiledDisksIn(effect.row);
      // The code has the root disk where no refresh will ever file it.
      const miswritten = refiled.find(({ member, cells }) => member === "root" && cells.after?.source === EBS);
      const device = textOf(dig(miswritten?.cells.after?.raw, "device_name"));
      return {
        ...placeOfUnchanged(effect, comparison),
        summary: `The plan changes the disks of ${comparison.resource.name}, but AWS already has exactly those.`,
        evidence: refiled.map(whereFiled),
        fix: refiled.some(({ member }) => member === "root")
          ? "Do not apply. Upgrade the AWS provider, and run terraform apply -refresh-only so that it files the root disk rightly."
          : "Write the disks as the state has them, and the plan will leave them alone.",
        ...(device && movingRootDisk(device, recordOf(miswritten?.cells.after?.raw))),
      };
    },
  },
});
