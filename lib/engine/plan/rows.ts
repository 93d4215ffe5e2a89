import { isEmpty, isUnknown } from "@/lib/base/values";
import { holdsUnknown } from "@/lib/diff/align";
import type { Surroundings } from "@/lib/diff/field";
import { differs, lineageOf, pathOf, type Row, rowsWhere, topFieldOf } from "@/lib/diff/rows";
import { isReadingQuirk } from "../drift/differences";
import type { Halves } from "./shown";

const baselineOf = (row: Row): "aws" | "before" => (row.cells.aws?.known ? "aws" : "before");

/** In a member that the plan adds or files elsewhere, every value is the plan's doing. */
const isRewritten = (row: Row): boolean =>
  lineageOf(row).some(
    (step) =>
      differs(step, "before", "after") ||
      (step.member !== undefined && step.cells.before?.source !== step.cells.after?.source && step.field.holdsDisks),
  );

/** Where applying this field would leave AWS otherwise than it is. */
export function realRows(row: Row, surroundings: Surroundings): Row[] {
  const different = rowsWhere([row], (each) => differs(each, "after", baselineOf(each)));
  const changed = different.filter(isRewritten);
  // Tags are written one by one. Anything else is sent whole, and so undoes what has drifted since the plan.
  if (changed.length > 0 || row.field.holdsTags) return changed;
  return different.filter(
    (each) =>
      (each.member === undefined || each.cells.after?.value !== undefined) &&
      !lineageOf(each).some((step) => isReadingQuirk(step, "after", surroundings)),
  );
}

function isChange(row: Row, change: Halves): boolean {
  const { field, cells } = row;
  const top = topFieldOf(row);
  if (!field.computed) return true;
  if (
    field.derived ||
    top.derived ||
    isEmpty(cells.before?.raw) ||
    lineageOf(row).some((step) => step.field.holdsDisks)
  )
    return false;
  return (
    change.action === "update" ||
    change.forcedBy.includes(pathOf(row, "after")) ||
    (!row.parent && (change.references[top.name]?.length ?? 0) > 0 && top.name !== "name")
  );
}

/** Values known only after apply that stand for a change, and are not just the provider filling in. */
export function openRows(row: Row, change: Halves): Row[] {
  const isOpen = (each: Row): boolean => {
    const { after } = each.cells;
    if (!after || after.known) return false;
    const owner = each.owners.after;
    if (each.field.type === "map") return isUnknown(after.raw) && after.source === each.field.name;
    return each.member !== undefined || isUnknown(owner) || holdsUnknown(owner?.[after.source]);
  };
  return rowsWhere([row], isOpen).filter((each) => isChange(each, change));
}
