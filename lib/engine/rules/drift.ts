import { isSecret, someLeaf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { DISK_SOURCES, EBS, ROOT } from "@/lib/catalog/types/disks";
import { align } from "@/lib/diff/align";
import { fieldsThatMayDiffer } from "@/lib/diff/alike";
import { NOT_SET, showCell } from "@/lib/diff/display";
import type { Field, Side, Surroundings } from "@/lib/diff/field";
import { attributeLines } from "@/lib/diff/hcl";
import { differs, keyOf, lineageOf, pathOf, type Row, rowsWhere, topFieldOf } from "@/lib/diff/rows";
import { type Examined, usersOf } from "../context";
import { type Draft, nounOf, titleOf } from "../draft";
import { expectedAttributes, siblingsOf } from "../siblings";
import { excuseFor } from "./moved-by-design";

/** The provider's way of reading explains any difference between this side and AWS. */
export function isReadingQuirk(row: Row, side: Side, around: Surroundings): boolean {
  const [own, live] = [row.owners[side], row.owners.aws];
  return Boolean(row.field.noDriftWhen && own && live && row.field.noDriftWhen(own, live, around));
}

export function driftedRows(rows: Row[], around: Surroundings): Row[] {
  const stops = rowsWhere(rows, (row) => differs(row, "state", "aws") || isReadingQuirk(row, "state", around));
  return stops.filter((row) => !isReadingQuirk(row, "state", around));
}

export const unplacedReason = (row: Row): string | undefined => lineageOf(row).find((step) => step.unplaced)?.unplaced;

const GRAVE =
  /^(iam_|role|suspended_processes|security_group|vpc_security_group|launch_configuration|launch_template|image_id|target_group_arns|load_balancers|metadata_options)/;

function adoption({ subject, aws = {} }: Examined, top: Field): Pick<Draft, "snippet" | "lastResort"> {
  const { fields } = RESOURCE_TYPES[subject.type];
  const holdsDisks = (field: Field): boolean => Boolean(field.holdsDisks || field.fields?.some(holdsDisks));
  const names: readonly string[] = top.name === ROOT ? DISK_SOURCES : [top.name];
  const isSensitive = [...names, ...(top.also ?? [])].some((name) =>
    someLeaf(subject.stored?.attributes[name], isSecret),
  );
  const lines = fields.filter((field) => names.includes(field.name)).flatMap((field) => attributeLines(field, aws));
  return {
    snippet: isSensitive ? undefined : lines.join("\n") || `# Remove the ${top.name} block.`,
    // Ignoring disks would hide the next real change to them too.
    lastResort: holdsDisks(top) ? undefined : `lifecycle {\n  ignore_changes = [${top.name}]\n}`,
  };
}

function sentence(name: string, key: string, state: string, aws: string): string {
  if (state.length + aws.length > 140 || state === aws) return `${key} of ${name} differs between the state and AWS.`;
  if (aws === NOT_SET) return `${key} of ${name} is ${state} in the state, and not set in AWS.`;
  return `${key} of ${name} is ${aws} in AWS, and ${state === NOT_SET ? "not set" : state} in the state.`;
}

function draftFor(examined: Examined, row: Row): Draft[] {
  const { context, subject, around } = examined;
  const values = { state: showCell(row, "state") ?? NOT_SET, aws: showCell(row, "aws") ?? NOT_SET };
  const place = { holder: subject, attribute: pathOf(row, "state"), attributeKey: keyOf(row), values };
  const unplaced = unplacedReason(row);
  if (unplaced)
    return [
      { ...place, rule: "cannot-tell", summary: `The disks of ${subject.name} could not be compared. ${unplaced}` },
    ];
  const excuse = excuseFor(examined, row);
  if (excuse === "ignored") return [];
  if (excuse?.rule && excuse.summary) return [{ ...place, ...excuse, rule: excuse.rule, summary: excuse.summary }];
  const top = topFieldOf(row);
  const newer =
    around.newerVersion && !top.holdsTags
      ? [
          `Version ${subject.live?.item.LatestVersionNumber} was made outside this state, which knows version ${subject.stored?.attributes.latest_version}.`,
        ]
      : [];
  return [
    {
      ...place,
      rule: "attribute-drift",
      severity: top.holdsTags
        ? "low"
        : GRAVE.test(top.name) || /iam_instance_profile/.test(place.attributeKey)
          ? "high"
          : undefined,
      summary: sentence(subject.name, place.attributeKey, values.state, values.aws),
      evidence: [...newer, ...(excuse?.evidence ?? [])],
      fix: `Run terraform apply to put the state's value back. To keep what AWS has, write it into the ${nounOf(subject)}'s configuration.`,
      ...adoption(examined, top),
      affects: usersOf(context, subject).map(({ user }) => user.name),
    },
  ];
}

function misfiledRoots({ subject }: Examined, rows: Row[]): Draft[] {
  if (subject.workspace?.plan) return [];
  return rowsWhere(
    rows,
    (row) =>
      row.member === "root" &&
      row.field.holdsDisks === true &&
      row.cells.state?.source === EBS &&
      row.cells.state.value !== undefined,
  ).map((row) => ({
    rule: "root-device-misfiled",
    holder: subject,
    attribute: pathOf(row, "state"),
    attributeKey: keyOf(row),
    summary: `The state files the root disk of ${subject.name} under ${EBS}. If the configuration has a ${ROOT}, the next plan will probably replace the ${nounOf(subject)} for nothing.`,
    evidence: [
      `${row.children?.[0]?.owners.state?.device_name ?? "That device"} is the image's root device.`,
      "Providers before 1.18 took the image's first mapping for its root, and any provider misfiles it when it cannot read the image.",
    ],
    fix: "Upgrade the AWS provider, and run terraform apply -refresh-only before the next plan.",
  }));
}

export function comparedRows({ context, subject, around, aws }: Examined): Row[] {
  const { stored, change } = subject;
  const state = stored && expectedAttributes(stored.attributes, siblingsOf(context.siblings, subject));
  return align(
    RESOURCE_TYPES[subject.type].fields,
    { state, aws, before: change?.before, after: change?.after },
    around,
  );
}

/** The state against AWS, field by field. */
export function drift(examined: Examined): Draft[] {
  const { subject, around, aws } = examined;
  if (!aws || !subject.stored || subject.stored.deposed) return [];
  const state = expectedAttributes(subject.stored.attributes, siblingsOf(examined.context.siblings, subject));
  const rows = align(fieldsThatMayDiffer(RESOURCE_TYPES[subject.type].fields, state, aws), { state, aws }, around);
  // A description belongs to one version, so a new version has its own.
  const drifted = driftedRows(rows, around).filter((row) => !(around.newerVersion && keyOf(row) === "description"));
  const drafts = [...drifted.flatMap((row) => draftFor(examined, row)), ...misfiledRoots(examined, rows)];
  if (!around.newerVersion || drifted.some((row) => !topFieldOf(row).holdsTags)) return drafts;
  const values = {
    state: String(subject.stored.attributes.latest_version),
    aws: String(subject.live?.item.LatestVersionNumber),
  };
  const users = listed(
    usersOf(examined.context, subject)
      .map(({ user }) => user.name)
      .sort(),
  );
  return [
    ...drafts,
    {
      rule: "template-version-added",
      holder: subject,
      attribute: "latest_version",
      values,
      summary: `${titleOf(subject)} is at version ${values.aws}, which has the same content as the state's version ${values.state}.`,
      evidence: users ? [`It is used by ${users}.`] : [],
    },
  ];
}
