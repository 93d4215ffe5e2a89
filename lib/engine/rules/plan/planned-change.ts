import { isDigest } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { NOT_SET, show, showCell } from "@/lib/diff/display";
import { excerptOfOrder, isOrder, whyOrderMatters } from "@/lib/diff/order";
import type { Row } from "@/lib/diff/rows";
import { keyOf, pathOf } from "@/lib/diff/rows";
import { referencesAt } from "../../plan/after";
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

/** Where a value that is known only after apply comes from, as far as the configuration says. */
function sourcesOf({ change }: Resource, path: string): string[] {
  const references = referencesAt(change, path);
  // A plan lists a resource beside each attribute that is read from it.
  const read = references.filter((each) => !references.some((other) => other.startsWith(`${each}.`)));
  return read.length > 0 ? [`It is known only after apply, and its expression reads ${listed(read)}.`] : [];
}

function changeOfOrder(row: Row, { name }: Resource): Words {
  const baseline = row.cells.aws?.known ? "aws" : "before";
  const [from, to] = [excerptOfOrder(row, baseline, "after"), excerptOfOrder(row, "after", baseline)];
  return {
    ...placeOfRow(row),
    summary: `The plan changes the order of the ${row.field.name} blocks of ${name}${fromTo(`[${from}]`, `[${to}]`)}.`,
    evidence: whyOrderMatters(row),
  };
}

function changeOfRow(row: Row, upstream: Upstream | undefined, resource: Resource): Words {
  const { name } = resource;
  const sources = row.cells.after?.known === false ? sourcesOf(resource, pathOf(row, "after")) : [];
  const from = showCell(row, row.cells.aws?.known ? "aws" : "before") ?? NOT_SET;
  return {
    ...placeOfRow(row),
    summary: `The plan changes ${keyOf(row)} of ${name}${fromTo(from, showCell(row, "after") ?? NOT_SET)}.`,
    evidence: upstream ? [`It follows from the change to ${upstream.address}.`] : sources,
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
    change: ({ row, upstream }, { resource }) =>
      isOrder(row) ? changeOfOrder(row, resource) : changeOfRow(row, upstream, resource),
    forget: (_effect, { resource }) => ({
      summary: `The plan takes the ${nounOf(resource)} ${resource.name} out of the state, and leaves it in AWS.`,
    }),
    forced: ({ path, isUnknown }, { resource }) => ({
      attribute: path,
      summary: `The plan marks ${path} of ${resource.name} as changing${isUnknown ? ", to a value that is known only after apply" : ""}.`,
      evidence: isUnknown ? sourcesOf(resource, path) : [],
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
