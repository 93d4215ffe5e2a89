import { isDigest } from "@/lib/base/values";
import { NOT_SET, show, showCell } from "@/lib/diff/display";
import type { Row } from "@/lib/diff/rows";
import { keyOf } from "@/lib/diff/rows";
import type { Words } from "../../plan/effect-rule";
import { effectRule, placeOfRow } from "../../plan/effect-rule";
import type { Upstream } from "../../plan/effects";
import type { Resource } from "../../resource";
import { nounOf } from "../../resource";

const fromTo = (from: string, to: string): string =>
  from.length + to.length > 140 || from === to ? "" : ` from ${from} to ${to}`;

function differsOnlyInLineEnds({ cells: { aws, after } }: Row): boolean {
  return isDigest(aws?.raw) && isDigest(after?.raw) && after.raw.$digest.includes(aws.raw.otherLineEnds ?? "");
}

const LINE_ENDS = {
  evidence: [
    "The two scripts differ only in their line ends: one has CRLF where the other has LF. A checkout on Windows does that.",
  ],
  fix: "Check the script out with LF line ends, for example with eol=lf in .gitattributes, and plan again.",
};

function changeOfRow(row: Row, upstream: Upstream | undefined, { name }: Resource): Words {
  const from = showCell(row, row.cells.aws?.known ? "aws" : "before") ?? NOT_SET;
  return {
    ...placeOfRow(row),
    summary: `The plan changes ${keyOf(row)} of ${name}${fromTo(from, showCell(row, "after") ?? NOT_SET)}.`,
    evidence: upstream ? [`It follows from the change to ${upstream.address}.`] : [],
    cause: upstream?.key && `plan ${upstream.key}`,
    fix: row.field.whenNotSent?.(row.cells.after?.raw),
    ...(differsOnlyInLineEnds(row) && LINE_ENDS),
  };
}

export const plannedChange = effectRule({
  name: "planned-change",
  verdict: "pending",
  severity: "low",
  meaning: "The plan really changes this attribute.",
  words: {
    change: ({ row, upstream }, { resource }) => changeOfRow(row, upstream, resource),
    forget: (_effect, { resource }) => ({
      summary: `The plan takes the ${nounOf(resource)} ${resource.name} out of the state, and leaves it in AWS.`,
    }),
    unlisted: ({ name, path }, { resource }) => ({
      attribute: name,
      attributeKey: path,
      summary: `The plan changes ${path} of ${resource.name}.`,
      evidence: ["fleetdiff does not know this attribute, and takes the change for real."],
    }),
    uncompared: ({ name, field }, { resource }) => ({
      attribute: name,
      summary: `The plan changes ${name} of ${resource.name}.`,
      evidence: [
        field
          ? `It is not compared with AWS. ${field.terraformOnly}`
          : `fleetdiff does not know this attribute of a ${nounOf(resource)}, and takes the change for real.`,
      ],
      // An attribute that no table lists may hold anything, so its values are not shown.
      values: field ? { state: show(resource.change?.before?.[name]), plan: show(resource.change?.after?.[name]) } : {},
    }),
  },
});
