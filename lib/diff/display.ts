import { byText } from "@/lib/base/collections";
import { SENSITIVE } from "@/lib/base/masks";
import { isDigest, isEmpty, isSecret, isUnknown, type Json } from "@/lib/base/values";
import { plural } from "@/lib/base/words";
import type { Side } from "./field";
import { isSensitive, type Row } from "./rows";

export const NOT_SET = "(not set)";
export const AFTER_APPLY = "(known after apply)";

export function show(value: Json | undefined, ordered = false): string {
  if (value === undefined || value === null || value === "") return NOT_SET;
  if (typeof value !== "object") return String(value);
  if (isUnknown(value)) return AFTER_APPLY;
  if (isSecret(value)) return SENSITIVE;
  if (isDigest(value))
    return `user data #${value.$digest[0]?.slice(0, 6)}${value.size === undefined ? "" : ` (${plural(value.size, "byte")})`}`;
  if (Array.isArray(value)) {
    const members = value.map((member) => show(member));
    return (ordered ? members : members.sort()).join(", ") || NOT_SET;
  }

  const filled = Object.entries(value)
    .filter(([, inner]) => !isEmpty(inner) && !isUnknown(inner))
    .sort(([a], [b]) => byText(a, b));
  return `{ ${filled.map(([name, inner]) => `${name} = ${show(inner)}`).join(", ")} }`;
}

/** What one side says in a row. Where any side is sensitive, all are masked. */
export function showCell(row: Row, side: Side): string | undefined {
  const cell = row.cells[side];
  if (!cell) return undefined;
  if (!cell.known) return side === "after" ? AFTER_APPLY : side === "aws" ? "(not returned)" : "(not recorded)";
  if (row.field.type === "map" && cell.raw === "") return '""';
  return isSensitive(row) && !isEmpty(cell.raw) ? SENSITIVE : show(cell.raw, row.field.ordered);
}
