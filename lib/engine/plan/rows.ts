import { isEmpty, isUnknown } from "@/lib/base/values";
import { holdsUnknown } from "@/lib/diff/align";
import type { Surroundings } from "@/lib/diff/field";
import { isOrder } from "@/lib/diff/order";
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

/** The plan's marker is on the value, or on a block around it. */
function isMarked(row: Row, { forcedBy }: Halves): boolean {
  const path = `${pathOf(row, "after")}.`;
  return forcedBy.some((marked) => path.startsWith(`${marked}.`));
}

/** In a replacement, the provider plans as unknown what it computes for every new resource, also if that was not set. */
function isComputedAnew(row: Row, change: Halves): boolean {
  const top = topFieldOf(row);
  // Plans before 0.15.3 mark nothing, so there any single value may be the cause.
  const isNoCause = change.forcedBy.length > 0 ? !isMarked(row, change) : row.field.type === "block";
  return (
    change.action === "replace" && isNoCause && isEmpty(row.cells.before?.raw) && !change.references[top.name]?.length
  );
}

function isChange(row: Row, change: Halves, namesChanged: (row: Row) => boolean): boolean {
  const { field, cells } = row;
  const top = topFieldOf(row);
  if (!field.computed) return !isComputedAnew(row, change);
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
    // A set is marked as a whole. The cause in it is the value that comes from something else that changes.
    (isMarked(row, change) && namesChanged(row)) ||
    (!row.parent && (change.references[top.name]?.length ?? 0) > 0 && top.name !== "name")
  );
}

/** Values known only after apply that stand for a change, and are not just the provider filling in. */
export function openRows(row: Row, change: Halves, namesChanged: (row: Row) => boolean): Row[] {
  const isOpen = (each: Row): boolean => {
    const { after } = each.cells;
    if (!after || after.known || isOrder(each)) return false;
    const owner = each.owners.after;
    if (each.field.type === "map") return isUnknown(after.raw) && after.source === each.field.name;
    return each.member !== undefined || isUnknown(owner) || holdsUnknown(owner?.[after.source]);
  };
  return rowsWhere([row], isOpen).filter((each) => isChange(each, change, namesChanged));
}
