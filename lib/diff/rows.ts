import { type Attributes, isSecret, type Json, someLeaf } from "@/lib/base/values";
import type { Step } from "@/lib/model/terraform/code";
import { sameCanonical } from "./canonical";
import { type Field, SIDES, type Side, type Sides } from "./field";

export interface Cell {
  raw: Json | undefined;
  /** Canonical. For a block's member: whether it is there. */
  value: string | undefined;
  /** False where the side cannot say: not recorded, not read back, or known only after apply. */
  known: boolean;
  /** The attribute's name on this side, and the member's position in it. */
  source: string;
  index?: number;
  /** Of a list's order: the members that this side has, first to last, with their names. */
  order?: Map<Row, string>;
}

/** Stands in place of a member's key, in the row for a list's order. */
export const ORDER = "order";

export interface Row {
  field: Field;
  parent?: Row;
  owners: Sides<Attributes>;
  cells: Sides<Cell>;
  children?: Row[];
  /** The tag name, device or other key of a member. */
  member?: string;
  unplaced?: string;
}

/** Of a list's order: the members that both sides have, as the first side orders them. */
export const commonMembers = ({ cells }: Row, side: Side, other: Side): Row[] =>
  [...(cells[side]?.order?.keys() ?? [])].filter((member) => cells[other]?.order?.has(member));

/** A member that comes or goes moves no other. */
function isReordered(row: Row, a: Side, b: Side): boolean {
  const theirs = commonMembers(row, b, a);
  return commonMembers(row, a, b).some((member, at) => member !== theirs[at]);
}

export function differs(row: Row, a: Side, b: Side): boolean {
  const [first, second] = [row.cells[a], row.cells[b]];
  if (first?.order) return isReordered(row, a, b);
  if (!first?.known || !second?.known || sameCanonical(row.field, first.value, second.value)) return false;
  // One number can be the default on one side only, as 3,000 IOPS is for gp3 and not for io2.
  return row.field.type !== "number" || Number(first.raw ?? Number.NaN) !== Number(second.raw ?? Number.NaN);
}

/** The outermost rows that pass the test: a member that one side lacks is one difference, not one per field. */
export function rowsWhere(rows: Row[], test: (row: Row) => boolean, found: Row[] = []): Row[] {
  for (const row of rows) {
    if (test(row)) found.push(row);
    else if (row.children) rowsWhere(row.children, test, found);
  }
  return found;
}

export function lineageOf(row: Row): Row[] {
  return row.parent ? [...lineageOf(row.parent), row] : [row];
}

export const topFieldOf = (row: Row): Field => (row.parent ? topFieldOf(row.parent) : row.field);

/** Terraform's dotted path, as the given side spells it. */
export const pathOf = (row: Row, side: Side): string => partsOfPath(row, side).join(".");

/** The way to a row in the code: by names and keys, since blocks have no positions there. */
export function stepsOf(row: Row, side: Side): Step[] {
  return lineageOf(row).flatMap((step, at, steps): Step[] => {
    if (steps[at + 1]?.member !== undefined) return [];
    const name = step.cells[side]?.source ?? step.field.name;
    const isRootDisk = step.field.holdsDisks && step.member === "root";
    return [{ name, key: isRootDisk ? undefined : step.member }];
  });
}

export function partsOfPath(row: Row, side: Side): string[] {
  return lineageOf(row).flatMap((step, at, steps) => {
    if (steps[at + 1]?.member !== undefined) return [];
    const cell = step.cells[side];
    const name = cell?.source ?? step.field.name;
    const position = step.field.type === "map" ? step.member : cell?.index;
    return position === undefined ? [name] : [name, String(position)];
  });
}

/** A path with names in place of positions. */
export function keyOf({ parent, member, field }: Row): string {
  const above = parent ? keyOf(parent) : "";
  if (member !== undefined) return `${above}[${member}]`;
  return `${above}${parent ? "." : ""}${field.holdsDisks && field.members ? "block_device" : field.name}`;
}

export function leavesOf(rows: Row[], side: Side): Map<string, string | undefined> {
  const leaves = rowsWhere(
    rows,
    (row) => !row.children && (row.cells[side]?.value !== undefined || !row.cells[side]?.known),
  );
  return new Map(leaves.map((row) => [keyOf(row), row.cells[side]?.value]));
}

export const isSensitive = (row: Row): boolean => SIDES.some((side) => someLeaf(row.cells[side]?.raw, isSecret));
