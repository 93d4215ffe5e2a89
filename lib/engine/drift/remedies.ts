import { isDigest, isEmpty, recordOf, someLeaf } from "@/lib/base/values";
import type { Side } from "@/lib/diff/field";
import { SIDES, text } from "@/lib/diff/field";
import { attributeLines, bodyLines, hclValue, indent, quoted } from "@/lib/diff/hcl";
import type { Row } from "@/lib/diff/rows";
import { lineageOf, stepsOf, topFieldOf } from "@/lib/diff/rows";
import type { Remedy } from "@/lib/model/findings/remedy";
import type { Comparison } from "../comparison";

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

/** `wholeBlocks` gives all blocks of the top-level attribute as AWS has them. */
function keeping(row: Row, wholeBlocks: () => string[] | undefined): Remedy | undefined {
  const lineage = lineageOf(row);
  if (lineage.some(hasNoKey)) {
    const lines = wholeBlocks();
    return lines && { kind: "replace-blocks", name: topFieldOf(row).name, lines };
  }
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

export function remediesForDrift({ aws = {} }: Comparison, row: Row, canBeIgnored: boolean): Remedy[] {
  const top = topFieldOf(row);
  const wholeBlocks = (): string[] | undefined =>
    someLeaf(aws[top.name], isDigest) ? undefined : attributeLines(top, aws);
  const isWritable = !holdsDigest(row) && row.cells.state?.source !== "tags_all";
  const kept = isWritable ? keeping(row, wholeBlocks) : undefined;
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
