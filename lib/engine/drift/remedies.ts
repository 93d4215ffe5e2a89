import { isDigest, isEmpty, recordOf, someLeaf } from "@/lib/base/values";
import type { Side } from "@/lib/diff/field";
import { SIDES, text } from "@/lib/diff/field";
import { attributeLines, bodyLines, hclValue, indent, quoted } from "@/lib/diff/hcl";
import { orderAround } from "@/lib/diff/order";
import type { Row } from "@/lib/diff/rows";
import { lineageOf, stepsOf } from "@/lib/diff/rows";
import type { Remedy } from "@/lib/model/findings/remedy";

// The three ways to settle drift in the code.

const holdsDigest = (row: Row): boolean => SIDES.some((side) => someLeaf(row.cells[side]?.raw, isDigest));

/** Lists and sets without a key are matched by likeness, so no one block in the code can be told to be meant. */
const hasNoKey = ({ member, field }: Row): boolean =>
  member !== undefined && field.type !== "map" && !field.keyOf && !field.members;

/** As `ignore_changes` takes it. A set's members cannot be named there. */
export function ignorePathOf(row: Row): string {
  const [top, ...below] = lineageOf(row);
  const name = stepsOf(row, "state")[0]?.name ?? "";
  if (top?.field.type === "map" && row.member !== undefined) return `${top.field.name}[${quoted(row.member)}]`;
  const isInSingleBlocks = below.every(
    ({ member, parent }) => member === undefined && parent?.field.nesting === "single",
  );
  return isInSingleBlocks
    ? stepsOf(row, "state")
        .map((step) => step.name)
        .join("[0].")
    : name;
}

function setTo(row: Row, side: Side): Remedy {
  const cell = row.cells[side];
  const field = row.field.type === "map" ? { ...row.field, type: "string" as const } : row.field;
  const isUnset = cell?.raw === undefined && (field.type !== "bool" || field.awsDefault === true);
  const raw = cell?.raw ?? (field.type === "bool" ? false : undefined);
  const value = isUnset ? (field.type === "strings" ? "[]" : undefined) : hclValue(field, raw);
  return { kind: "set", steps: stepsOf(row, "state"), value, was: row.cells.state?.raw };
}

/** Writes all blocks as AWS has them: of an ordered list that both sides have, or else of the top-level attribute. */
function rewriting(row: Row): Remedy | undefined {
  const order = orderAround(row);
  const list = (order?.cells.state?.value && order.cells.aws?.value && order.parent) || (lineageOf(row)[0] ?? row);
  const owner = list.owners.aws ?? {};
  if (someLeaf(owner[list.field.name], isDigest)) return undefined;
  return { kind: "replace-blocks", steps: stepsOf(list, "state"), lines: attributeLines(list.field, owner) };
}

function keeping(row: Row): Remedy | undefined {
  if (lineageOf(row).some(hasNoKey)) return rewriting(row);
  if (!row.children) return row.field.notInHcl === true && row.parent ? undefined : setTo(row, "aws");
  const live = row.cells.aws?.raw;
  if (live === undefined) return { kind: "remove-block", steps: stepsOf(row, "state") };
  const steps = stepsOf(row, "aws");
  const name = steps.at(-1)?.name ?? "";
  const body = bodyLines(
    row.field.memberFields && name !== row.field.name
      ? [text("device_name"), ...row.field.memberFields]
      : (row.field.fields ?? []),
    recordOf(live),
  );
  return { kind: "add-block", steps, lines: [`${name} {`, ...indent(body), "}"] };
}

export function remediesForDrift(row: Row, canBeIgnored: boolean): Remedy[] {
  const isWritable = !holdsDigest(row) && row.cells.state?.source !== "tags_all";
  const kept = isWritable ? keeping(row) : undefined;
  const canBeRestored =
    isWritable &&
    !isEmpty(row.cells.state?.raw) &&
    !row.children &&
    !lineageOf(row).some(hasNoKey) &&
    isFilledInByAws(row);
  return [
    ...(kept ? [{ ...kept, choice: "keep" as const }] : []),
    ...(canBeRestored ? [{ ...setTo(row, "state"), choice: "restore" as const }] : []),
    ...(canBeIgnored ? [{ kind: "ignore" as const, path: ignorePathOf(row), choice: "ignore" as const }] : []),
  ];
}

/** Where the code leaves it out, the provider takes whatever AWS has. */
export const isFilledInByAws = (row: Row): boolean =>
  lineageOf(row).some(({ field }) => field.computed && !field.holdsDisks);
