// The order of a list's members, as one row beside theirs.

import { groupBy, unique } from "@/lib/base/collections";
import { isEmpty } from "@/lib/base/values";
import { showCell } from "./display";
import type { Side } from "./field";
import { type Cell, commonMembers, keyOf, ORDER, type Row, rowsWhere } from "./rows";

/** What a member sets, as it is shown, by the path below the member. */
function settingsOf(member: Row, side: Side): Map<string, string | undefined> {
  const start = keyOf(member).length + 1;
  const leaves = rowsWhere(member.children ?? [], ({ children, cells }) => !children && !isEmpty(cells[side]?.raw));
  return new Map(leaves.map((leaf) => [keyOf(leaf).slice(start), showCell(leaf, side)]));
}

/** For each member, the one setting that tells them all apart, or else all in which they differ. */
function distinctionsOf(namesakes: Row[], side: Side): string[] {
  const all = namesakes.map((member) => settingsOf(member, side));
  const variety = (path: string): number => new Set(all.map((settings) => settings.get(path))).size;
  const differing = unique(all.flatMap((settings) => [...settings.keys()]))
    .filter((path) => variety(path) > 1)
    .sort();
  const telling = differing.find((path) => variety(path) === all.length);
  return all.map((settings) =>
    (telling ? [telling] : differing)
      .filter((path) => settings.has(path))
      .map((path) => `${path.replace(/^\w+\./, "")} = ${settings.get(path)}`)
      .join(", "),
  );
}

/** Names come from this side alone, so that its order reads the same whatever the other sides become. */
function namesOf(members: Row[], side: Side): Map<Row, string> {
  const nameOf = ({ field, children }: Row): string => {
    const leaf = children?.find((child) => child.field.name === field.order?.namedBy);
    return leaf && !isEmpty(leaf.cells[side]?.raw) ? (showCell(leaf, side) ?? "") : "";
  };
  const names = new Map(members.map((member) => [member, nameOf(member)]));
  for (const [name, namesakes] of groupBy(members, (member) => names.get(member))) {
    if (name && namesakes.length === 1) continue;
    const distinctions = distinctionsOf(namesakes, side);
    for (const [at, member] of namesakes.entries()) {
      const distinction = distinctions[at];
      names.set(member, distinction ? `${name || member.field.name} (${distinction})` : name || member.field.name);
    }
  }
  return names;
}

/** `members` are the rows of those that this side has, in its order. */
export function orderCell(list: Row, members: Row[], side: Side, isSilent: boolean): Cell {
  const order = namesOf(members, side);
  const text = [...order.values()].join(", ") || undefined;
  return { raw: text, value: text, known: !isSilent || members.length > 0, source: list.field.name, order };
}

export const isOrder = (row: Row): boolean => row.member === ORDER && row.field.order !== undefined;

/** The order row of the list that this row is part of. */
export const orderAround = (row: Row | undefined): Row | undefined =>
  row && (row.children?.find(isOrder) ?? orderAround(row.parent));

export const whyOrderMatters = (row: Row): string[] => (isOrder(row) && row.field.order ? [row.field.order.why] : []);

const MOST_NAMED = 3;

/** A few of the members that both sides have, from where their orders part. */
export function excerptOfOrder(row: Row, side: Side, other: Side): string {
  const [own, theirs] = [commonMembers(row, side, other), commonMembers(row, other, side)];
  const start = own.findIndex((member, at) => member !== theirs[at]);
  const end = start + MOST_NAMED;
  const names = own.slice(start, end).map((member) => row.cells[side]?.order?.get(member));
  return [...(start > 0 ? ["…"] : []), ...names, ...(end < own.length ? ["…"] : [])].join(", ");
}
