import { remembered } from "@/lib/base/collections";
import {
  type Attributes,
  blocksOf,
  isBlank,
  isBlock,
  isEmpty,
  isUnknown,
  type Json,
  listOf,
  recordOf,
  someLeaf,
  UNKNOWN,
} from "@/lib/base/values";
import { canonicalOf, tagValueOf } from "./canonical";
import { type Field, isCompared, type Member, SIDES, type Side, type Sides, type Surroundings } from "./field";
import { orderCell } from "./order";
import { pairByLikeness } from "./pairing";
import { pairInOrder } from "./pairing-in-order";
import { type Cell, leavesOf, ORDER, type Row } from "./rows";

/** The owner on a side that lacks the enclosing block. A key missing from it is empty, not unrecorded. */
const ABSENT: Attributes = Object.freeze({});

function mapSides<T, U>(sides: Sides<T>, change: (value: T, side: Side) => U): Sides<U> {
  return {
    state: sides.state === undefined ? undefined : change(sides.state, "state"),
    aws: sides.aws === undefined ? undefined : change(sides.aws, "aws"),
    before: sides.before === undefined ? undefined : change(sides.before, "before"),
    after: sides.after === undefined ? undefined : change(sides.after, "after"),
  };
}

const namesOf = (field: Field): string[] => [field.name, ...(field.also ?? [])];

/** Of attributes that hold the same thing, the one that speaks for this side. */
function chosenName(field: Field, owner: Attributes, side: Side, owners: Sides<Attributes>): string {
  if (!field.also) return field.name;
  // Later names win, as the ARN does over the name; in a plan, the one that changes does.
  const filled = namesOf(field)
    .filter((name) => !isEmpty(owner[name]) && !isUnknown(owner[name]))
    .reverse();
  const changed =
    side === "after"
      ? filled.find((name) => JSON.stringify(owner[name]) !== JSON.stringify(owners.before?.[name]))
      : undefined;
  return changed ?? filled[0] ?? namesOf(field).find((name) => isUnknown(owner[name])) ?? field.name;
}

function isSilent(field: Field, owner: Attributes, side: Side, raw: Json | undefined): boolean {
  if (isUnknown(owner) || isUnknown(raw)) return true;
  if (raw !== undefined || owner === ABSENT) return false;
  if (side === "aws") return field.keptWhenOmitted === true;
  // The provider that wrote the state did not know the attribute.
  return side === "state" && (field.also ?? []).every((name) => owner[name] === undefined);
}

const rawOf = (field: Field, owner: Attributes, owners: Sides<Attributes>, name = field.name): Json | undefined =>
  isUnknown(owner) ? UNKNOWN : field.view ? field.view(owner, owners) : owner[name];

function leafRow(field: Field, owners: Sides<Attributes>, parent: Row | undefined, surroundings: Surroundings): Row {
  const cells = mapSides(owners, (owner, side): Cell => {
    const source = chosenName(field, owner, side, owners);
    const raw = rawOf(field, owner, owners, source);
    const known = !isSilent(field, owner, side, raw) && !(Array.isArray(raw) && raw.some(isUnknown));
    return { raw, known, source, value: known ? canonicalOf(field, raw, owner, surroundings) : undefined };
  });
  return { field, parent, owners, cells };
}

function mapRow(field: Field, owners: Sides<Attributes>, parent: Row | undefined, surroundings: Surroundings): Row {
  const [allName = field.name] = field.also ?? [];
  const merged = mapSides(owners, (owner) =>
    field.also ? { ...recordOf(owner[allName]), ...recordOf(owner[field.name]) } : recordOf(owner[field.name]),
  );
  const row: Row = { field, parent, owners, cells: {}, children: [] };
  for (const key of new Set(SIDES.flatMap((side) => Object.keys(merged[side] ?? ABSENT)))) {
    if (key.startsWith("aws:")) continue;
    const cells = mapSides(owners, (owner, side): Cell => {
      const raw = Object.hasOwn(merged[side] ?? ABSENT, key) ? merged[side]?.[key] : undefined;
      // While tags_all is unknown, a key that is not the resource's own may still come from default_tags.
      const maybeDefault =
        raw === undefined && isUnknown(owner[allName]) && !Object.hasOwn(recordOf(owners.before?.[field.name]), key);
      const known = !isSilent(field, owner, side, owner[field.name]) && !isUnknown(raw) && !maybeDefault;
      const source = raw !== undefined && !Object.hasOwn(recordOf(owner[field.name]), key) ? allName : field.name;
      return { raw, known, source, value: known ? tagValueOf(raw, surroundings) : undefined };
    });
    row.children?.push({ field, parent: row, owners, cells, member: key });
  }
  return row;
}

function singleRow(field: Field, owners: Sides<Attributes>, parent: Row | undefined, surroundings: Surroundings): Row {
  const inner = mapSides(owners, (owner, side) => {
    const raw = rawOf(field, owner, owners);
    if (isSilent(field, owner, side, raw)) return UNKNOWN;
    const [first] = listOf(raw);
    return first === undefined ? ABSENT : isUnknown(first) ? UNKNOWN : recordOf(first);
  });
  const cells = mapSides(
    inner,
    (own): Cell => ({
      raw: own === ABSENT ? undefined : own,
      known: !isUnknown(own),
      source: field.name,
      index: 0,
      value: field.presenceMatters && own !== ABSENT ? "present" : undefined,
    }),
  );
  const row: Row = { field, parent, owners, cells };
  row.children = align(field.fields ?? [], inner, surroundings, row);
  return row;
}

function membersOf(
  field: Field,
  owner: Attributes,
  side: Side,
  owners: Sides<Attributes>,
  surroundings: Surroundings,
): Member[] {
  if (field.members) return field.members(owner, side, owners, surroundings);
  // The SDK sends nothing for a member with no values, so AWS never has it. A state writes a false or a 0 that counts
  // as text, unless an early provider wrote it. AWS never does.
  const stated = blocksOf(owners.state?.[field.name]);
  const counts = (attributes: Attributes): boolean =>
    side === "aws" &&
    (field.fields ?? []).some(
      ({ name, type, zeroCounts }) =>
        (type === "tristate" || zeroCounts) &&
        !isBlank(attributes[name]) &&
        !stated.some((member) => isEmpty(member) && member[name] === attributes[name]),
    );
  return blocksOf(rawOf(field, owner, owners))
    .map((attributes, index) => ({ key: "", source: field.name, index, attributes }))
    .filter(({ attributes }) => !isEmpty(attributes) || counts(attributes))
    .map((member, position) => Object.assign(member, { key: field.keyOf?.(member.attributes) ?? String(position) }));
}

function slotsOf(field: Field, members: Sides<Member[]>, surroundings: Surroundings): Map<string, Sides<Member>> {
  if (!field.keyOf && !field.members) {
    const describe = (member: Member): Map<string, string | undefined> =>
      leavesOf(align(field.fields ?? [], { after: member.attributes }, surroundings), "after");
    return field.order
      ? pairInOrder(members, describe, field.order.namedBy)
      : pairByLikeness(members, describe, (member) => field.labelOf?.(member.attributes) ?? "");
  }
  const slots = new Map<string, Sides<Member>>();
  for (const side of SIDES)
    for (const member of members[side] ?? []) remembered(slots, member.key, (): Sides<Member> => ({}))[side] = member;
  return slots;
}

function membersRow(field: Field, owners: Sides<Attributes>, parent: Row | undefined, surroundings: Surroundings): Row {
  const silent = mapSides(owners, (owner, side) => {
    if (field.holdsDisks && field.members) return isUnknown(owner);
    const raw = rawOf(field, owner, owners);
    return (
      isSilent(field, owner, side, raw) ||
      namesOf(field).some((name) => isUnknown(owner[name]) || listOf(owner[name]).some(isUnknown))
    );
  });
  const members = mapSides(owners, (owner, side) =>
    isUnknown(owner) ? [] : membersOf(field, owner, side, owners, surroundings),
  );
  const row: Row = { field, parent, owners, cells: {}, children: [] };
  const rowOf = new Map<Member | undefined, Row>();
  let spare = members.state?.length ?? 0;
  for (const [key, slot] of slotsOf(field, members, surroundings)) {
    const inner = mapSides(owners, (_owner, side) => slot[side]?.attributes ?? (silent[side] ? UNKNOWN : ABSENT));
    const appended = slot.state ? undefined : spare++;
    const cells = mapSides(inner, (own, side): Cell => {
      const member = slot[side] ?? slot.state ?? slot.after ?? slot.aws ?? slot.before;
      const index =
        member?.source === slot.state?.source
          ? slot.state?.index
          : member === slot.aws && !field.members
            ? appended
            : member?.index;
      return {
        raw: own === ABSENT ? undefined : own,
        known: !isUnknown(own),
        source: member?.source ?? field.name,
        index,
        value: isBlock(own) && own !== ABSENT ? "present" : undefined,
      };
    });
    const child: Row = {
      field,
      parent: row,
      owners,
      cells,
      member: key,
      unplaced: SIDES.map((side) => slot[side]?.unplaced).find(Boolean),
    };
    child.children = align(field.memberFields ?? field.fields ?? [], inner, surroundings, child);
    row.children?.push(child);
    if (field.order) for (const side of SIDES) rowOf.set(slot[side], child);
  }
  if (field.order) {
    const rowsIn = (own: Member[]): Row[] => own.flatMap((member) => rowOf.get(member) ?? []);
    const cells = mapSides(members, (own, side) => orderCell(row, rowsIn(own), side, silent[side] === true));
    // It is no leaf: its values only repeat the members'.
    row.children?.unshift({ field, parent: row, owners, cells, member: ORDER, children: [] });
  }
  return row;
}

/** Whether any side could make a difference out of this field. Most fields of most resources are unset. */
const isUsed = ({ name, also }: Field, owners: Sides<Attributes>): boolean =>
  isUsedAs(name, owners) || (also?.some((other) => isUsedAs(other, owners)) ?? false);

const isUsedAs = (name: string, { state, aws, before, after }: Sides<Attributes>): boolean =>
  !isBlank(state?.[name]) || !isBlank(aws?.[name]) || !isBlank(before?.[name]) || !isBlank(after?.[name]);

/** Lays the sides of one resource next to each other, as a tree of rows with a canonical value per side. */
export function align(
  fields: readonly Field[],
  owners: Sides<Attributes>,
  surroundings: Surroundings,
  parent?: Row,
): Row[] {
  const rows: Row[] = [];
  for (const field of fields) {
    if (!isCompared(field) || !isUsed(field, owners)) continue;
    const build =
      field.type === "map"
        ? mapRow
        : field.type !== "block"
          ? leafRow
          : field.nesting === "single"
            ? singleRow
            : membersRow;
    rows.push(build(field, owners, parent, surroundings));
  }
  return rows;
}

export const holdsUnknown = (value: Json | undefined): boolean => someLeaf(value, isUnknown);
