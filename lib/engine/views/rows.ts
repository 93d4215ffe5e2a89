import { isEmpty } from "@/lib/base/values";
import { showCell } from "@/lib/diff/display";
import { SIDES } from "@/lib/diff/field";
import { whyOrderMatters } from "@/lib/diff/order";
import { differs, keyOf, lineageOf, type Row, rowsWhere } from "@/lib/diff/rows";
import type { ComparedRow } from "@/lib/model/findings/views";
import type { Comparison } from "../comparison";
import { comparedRows, expectedOf } from "../comparison";
import { driftedRows, unplacedReason } from "../drift/differences";

const isFilled = (row: Row): boolean => SIDES.some((side) => row.cells[side]?.known && !isEmpty(row.cells[side]?.raw));
const isPlanned = (row: Row): boolean =>
  differs(row, "before", "after") || (row.cells.after?.known === false && !row.field.computed && !row.children);

function whyEqual(row: Row): string | undefined {
  const refiled = lineageOf(row).find(
    ({ member, field, cells }) =>
      member !== undefined &&
      field.holdsDisks &&
      cells.state?.value &&
      cells.aws?.value &&
      cells.state.source !== cells.aws.source,
  );
  if (refiled) return `The same disk; the state files it under ${refiled.cells.state?.source}.`;
  const { state, aws } = row.cells;
  if (!state || !aws || showCell(row, "state") === showCell(row, "aws") || (isEmpty(state.raw) && isEmpty(aws.raw)))
    return undefined;
  return (
    row.field.why ??
    (state.value === undefined
      ? "Leaving it out means the same: it is AWS's default."
      : "Both spellings mean the same to AWS.")
  );
}

function judgement(row: Row, drifted: Set<Row>, isOnBothSides: boolean): Pick<ComparedRow, "status" | "note"> {
  const { state, aws } = row.cells;
  const unplaced = unplacedReason(row);
  if (unplaced) return { status: "not-compared", note: unplaced };
  const [why] = whyOrderMatters(row);
  if (drifted.has(row)) return { status: "differs", ...(why && { note: why }) };
  if (isPlanned(row)) return { status: "planned", ...(why && { note: why }) };
  if (state?.known === false)
    return { status: "not-compared", note: "The provider that wrote the state does not record it." };
  if (aws?.known === false) return { status: "not-compared", note: "AWS does not return it in a listing." };
  if (differs(row, "state", "aws"))
    return {
      status: "not-compared",
      note: "The provider does not read it back faithfully, so the state proves nothing.",
    };
  if (row.cells.after?.known === false)
    return { status: "not-compared", note: "The plan leaves it to be known after apply." };
  if (!isOnBothSides) return { status: "not-compared" };
  const note = whyEqual(row);
  return note ? { status: "respelled", note } : { status: "equal" };
}

/** Plan, state and AWS side by side: every value that any of them has. */
export function rowsOf(comparison: Comparison): ComparedRow[] {
  const rows = comparedRows(comparison);
  const drifted = new Set(driftedRows(rows, comparison.surroundings));
  const isOnBothSides = comparison.aws !== undefined && expectedOf(comparison) !== undefined;
  const shown = rowsWhere(
    rows,
    (row) =>
      drifted.has(row) || differs(row, "before", "after") || (!row.children && (isFilled(row) || isPlanned(row))),
  );
  return shown.map((row) => ({
    key: keyOf(row),
    state: showCell(row, "state"),
    aws: showCell(row, "aws"),
    plan: showCell(row, "after"),
    ...judgement(row, drifted, isOnBothSides),
  }));
}
