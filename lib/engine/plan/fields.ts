import { isEmpty, isUnknown, listOf } from "@/lib/base/values";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { holdsUnknown } from "@/lib/diff/align";
import { NOT_SET, show, showCell } from "@/lib/diff/display";
import type { Field } from "@/lib/diff/field";
import { differs, isSensitive, keyOf, lineageOf, pathOf, type Row, rowsWhere } from "@/lib/diff/rows";
import { spelledAlike } from "@/lib/diff/spelling";
import type { RuleName } from "@/lib/model/findings/verdicts";
import type { Examined } from "../context";
import { type Draft, nounOf } from "../draft";
import { unplacedReason } from "../rules/drift";
import { openRows, realRows } from "./rows";
import { changedUnlisted, deepestShown, forces, type Halves, isRespelled, shownNames } from "./shown";

/** The change that a value known only after apply waits for, and whether that is itself for nothing. */
export type Upstream = (row: Row) => { address: string; key?: string; phantom: boolean } | undefined;

const valuesOf = (row: Row): Draft["values"] => ({
  state: showCell(row, "state"),
  aws: showCell(row, "aws"),
  plan: showCell(row, "after"),
});
const brief = (from: string, to: string): string =>
  from.length + to.length > 140 || from === to ? "" : ` from ${from} to ${to}`;

function pending({ subject }: Examined, row: Row, more: Partial<Draft> = {}): Draft {
  const values = valuesOf(row);
  const from = (row.cells.aws?.known ? values?.aws : showCell(row, "before")) ?? NOT_SET;
  return {
    rule: "planned-change",
    holder: subject,
    attribute: pathOf(row, "after"),
    attributeKey: keyOf(row),
    values,
    summary: `The plan changes ${keyOf(row)} of ${subject.name}${brief(from, values?.plan ?? NOT_SET)}.`,
    ...more,
  };
}

function opened(examined: Examined, row: Row, upstreamOf: Upstream): Draft {
  const upstream = upstreamOf(row);
  const cause = upstream?.key && `plan ${upstream.key}`;
  if (!upstream?.phantom || differs(row, "before", "aws"))
    return pending(examined, row, {
      cause,
      evidence: upstream ? [`It follows from the change to ${upstream.address}.`] : [],
    });
  const summary = `${keyOf(row)} of ${examined.subject.name} changes only because the plan changes ${upstream.address} for nothing.`;
  return pending(examined, row, {
    rule: "phantom-follows",
    summary,
    cause,
    fix: `Remove the phantom change to ${upstream.address}, and this one goes with it.`,
  });
}

const BLANK_OVERRIDE = `dynamic "override" {
  for_each = compact(var.instance_types)
  content {
    instance_type = override.value
  }
}`;

function reasonFor(
  examined: Examined,
  field: Field,
  row: Row | undefined,
  shown: ReturnType<typeof deepestShown>,
): Pick<Draft, "summary" | "fix" | "snippet" | "evidence"> & { rule: RuleName } {
  const { subject } = examined;
  const all = row ? [row] : [];
  if (shown.field.name === "override" && listOf(shown.after).some(isEmpty))
    return {
      rule: "phantom-blank-override",
      summary: `The plan adds an override with an empty instance type to ${subject.name}. The provider never sends it, so every plan adds it again.`,
      evidence: ["Without the blank one, the planned overrides are those that AWS has, in the same order."],
      fix: "Make the overrides with a dynamic block. In Terraform 0.11, which has none, pass the list through compact() and write no more overrides than it has.",
      snippet: BLANK_OVERRIDE,
    };
  const behind = rowsWhere(all, (each) => differs(each, "before", "after")).length > 0;
  const moved = rowsWhere(
    all,
    (each) =>
      each.member !== undefined &&
      each.field.holdsDisks === true &&
      each.cells.after?.value !== undefined &&
      each.cells.before?.source !== each.cells.after.source,
  );
  if (field.holdsDisks || moved.length > 0)
    return {
      rule: "phantom-block-device",
      summary: `The plan changes the disks of ${subject.name}, but AWS already has exactly those.`,
      evidence: moved.map(
        (disk) =>
          `AWS has ${showCell(disk, "aws")}${disk.member === "root" ? " on the image's root device" : ""}; Terraform had filed it under ${disk.cells.before?.source}.`,
      ),
      fix: moved.some((disk) => disk.member === "root")
        ? "Do not apply. Upgrade the AWS provider, and run terraform apply -refresh-only so that it files the root disk rightly."
        : "Write the disks as the state has them, and the plan will leave them alone.",
    };
  if (behind)
    return {
      rule: "phantom-already-applied",
      summary: `AWS already has the planned ${shown.path} of ${subject.name}. Only the state is behind.`,
      fix: "Run terraform apply -refresh-only, then plan again.",
    };
  const respelled = rowsWhere(
    all,
    (each) =>
      !each.children &&
      each.cells.after?.known === true &&
      !spelledAlike(each.field, each.cells.before?.raw, each.cells.after.raw),
  );
  const why = [
    ...respelled.flatMap((each) => lineageOf(each).reverse()).map((each) => each.field),
    shown.field,
    field,
  ].find((each) => each.why)?.why;
  return {
    rule: "phantom-spelling",
    summary: `The plan changes ${shown.path} of ${subject.name}, but only in spelling.`,
    evidence: [why ?? "Both spellings mean the same to AWS."],
    fix: "Spell it in the configuration as the state has it.",
  };
}

function phantom(examined: Examined, change: Halves, field: Field, row: Row | undefined, name: string): Draft {
  const { subject, aws } = examined;
  const own = RESOURCE_TYPES[subject.type].fields.find((each) => each.name === name) ?? field;
  const shown = deepestShown(own, change.before[name], change.after[name]);
  const whole = {
    state: show(change.before[name]),
    aws: show(aws?.[name] ?? aws?.[field.name]),
    plan: show(change.after[name]),
  };
  const hidden = row && rowsWhere([row], isSensitive).length > 0;
  return {
    holder: subject,
    attribute: shown.path,
    attributeKey: field.name,
    values: row && !row.children ? valuesOf(row) : hidden ? {} : whole,
    cause: `plan ${subject.key}`,
    ...reasonFor(examined, field, row, shown),
  };
}

/** An attribute that cannot be set against AWS. That it changes is all that can be said. */
export function uncompared({ subject }: Examined, change: Halves, name: string, field?: Field): Draft[] {
  const [before, after] = [change.before[name], change.after[name]];
  const isForced = change.forcedBy.includes(name);
  const isFilledIn =
    !isForced &&
    (field?.computed ? isEmpty(before) || isUnknown(after) : holdsUnknown(after) && change.action === "replace");
  if (isFilledIn || (spelledAlike(field, before, after) && !holdsUnknown(after))) return [];
  return [
    {
      rule: "planned-change",
      holder: subject,
      attribute: name,
      summary: `The plan changes ${name} of ${subject.name}.`,
      evidence: [
        field?.terraformOnly
          ? `AWS does not hold it. ${field.terraformOnly}`
          : `fleetdiff does not know this attribute of a ${nounOf(subject)}, and takes the change for real.`,
      ],
      // An attribute that no table lists may hold anything, so its values are not shown.
      values: field ? { state: show(before), plan: show(after) } : {},
    },
  ];
}

/** One top-level field of an update or replacement. `evenEmpty` counts one empty spelling for another. */
export function judgeField(
  examined: Examined,
  change: Halves,
  field: Field,
  row: Row | undefined,
  upstreamOf: Upstream,
  evenEmpty: boolean,
): Draft[] {
  const { subject, around } = examined;
  const { fields } = RESOURCE_TYPES[subject.type];
  const [name = (evenEmpty || forces(change, field)) && isRespelled(field, change) ? field.name : undefined] =
    shownNames(fields, field, change);
  const open = row ? openRows(row, change).map((each) => opened(examined, each, upstreamOf)) : [];
  if (!name) return open;

  const unlisted = changedUnlisted(fields, field, change);
  if (unlisted)
    return [
      ...open,
      {
        rule: "planned-change",
        holder: subject,
        attribute: name,
        attributeKey: unlisted,
        summary: `The plan changes ${unlisted} of ${subject.name}.`,
        evidence: ["fleetdiff does not know this attribute, and takes the change for real."],
      },
    ];
  const real = row ? realRows(row, around) : [];
  const unplaced = rowsWhere(row ? [row] : [], (each) => each.unplaced !== undefined)
    .map(unplacedReason)
    .find(Boolean);
  const certain = real.filter((each) => !unplacedReason(each)).map((each) => pending(examined, each));
  if (certain.length + open.length > 0) return [...certain, ...open];
  if (unplaced)
    return [
      {
        rule: "cannot-tell",
        holder: subject,
        attribute: name,
        summary: `Whether the plan really changes the disks of ${subject.name} could not be checked. ${unplaced}`,
      },
    ];
  return [phantom(examined, change, field, row, name)];
}
