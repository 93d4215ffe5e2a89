import { showCell } from "@/lib/diff/display";
import type { Row } from "@/lib/diff/rows";
import { effectRule, placeOfUnchanged } from "../../plan/effect-rule";
import { refiledDisksIn } from "../../plan/effects";

const whereFiled = (disk: Row): string =>
  `AWS has ${showCell(disk, "aws")}${disk.member === "root" ? " on the image's root device" : ""}; Terraform had filed it under ${disk.cells.before?.source}.`;

export const phantomBlockDevice = effectRule({
  name: "phantom-block-device",
  verdict: "phantom",
  severity: "medium",
  meaning: "The plan changes disks that AWS already has exactly so.",
  words: {
    "same-disks"(effect, comparison) {
      const refiled = refiledDisksIn(effect.row);
      return {
        ...placeOfUnchanged(effect, comparison),
        summary: `The plan changes the disks of ${comparison.resource.name}, but AWS already has exactly those.`,
        evidence: refiled.map(whereFiled),
        fix: refiled.some(({ member }) => member === "root")
          ? "Do not apply. Upgrade the AWS provider, and run terraform apply -refresh-only so that it files the root disk rightly."
          : "Write the disks as the state has them, and the plan will leave them alone.",
      };
    },
  },
});
