// Matches the members of a list whose order counts, such as a group's overrides. A member keeps its partner wherever it
// moves to, so that a move is a matter for the list's order alone.

import { append, groupBy } from "@/lib/base/collections";
import { type Member, SIDES, type Side, type Sides } from "./field";
import { type Described, type Description, distance, MOST_PAIRS, textOfDescription } from "./pairing";

interface Entry extends Described {
  /** What it shares with its partners on other sides. */
  slot?: Sides<Member>;
}

/** One side that has its slots, the side that is looking for them, and the way to give it one. */
interface Pairing {
  placed: Entry[];
  arriving: Entry[];
  isFree(placed: Entry): boolean;
  /** Does nothing if either is missing or has a partner. */
  join(placed: Entry | undefined, arriving: Entry | undefined): void;
}

/** A plan is judged against AWS, so its members look there first. */
const PREFERRED: readonly Side[] = ["aws", "before", "state"];

function joinUnchangedList({ placed, arriving, join }: Pairing): void {
  const isAlike = (entry: Entry, at: number): boolean => {
    const other = placed[at];
    return other !== undefined && (other.text === entry.text || distance(other.description, entry.description) === 0);
  };
  if (placed.length !== arriving.length || !arriving.every(isAlike)) return;
  for (const [at, entry] of arriving.entries()) join(placed[at], entry);
}

/** Where one of several copies came or went, only their places can tell which. */
function joinEqual({ placed, arriving, join }: Pairing): void {
  const byContent = groupBy(placed, ({ text }) => text);
  for (const [text, copies] of groupBy(arriving, (entry) => entry.text)) {
    const others = byContent.get(text);
    if (others?.length === copies.length) for (const [at, copy] of copies.entries()) join(others[at], copy);
  }
}

/** Nothing if two are as near. */
function nearestTo(entry: Entry, others: Entry[]): Entry | undefined {
  const distances = others.map((other) => distance(entry.description, other.description));
  const least = Math.min(...distances);
  const at = distances.indexOf(least);
  return at === distances.lastIndexOf(least) ? others[at] : undefined;
}

/** Of several with one name, such as a type with two templates, only those that are each other's nearest. */
function joinNamesakes({ placed, arriving, join }: Pairing, namedBy: string): void {
  const nameOf = ({ description }: Entry): string | undefined => description.get(namedBy);
  const byName = groupBy(placed, nameOf);
  for (const [name, namesakes] of groupBy(arriving, nameOf)) {
    const others = byName.get(name) ?? [];
    if (others.length * namesakes.length > MOST_PAIRS) continue;
    for (const entry of namesakes.filter(({ slot }) => !slot)) {
      const nearest = nearestTo(entry, others);
      if (nearest && nearestTo(nearest, namesakes) === entry) join(nearest, entry);
    }
  }
}

/** The members that have no partner on the other side, by how many that have one stand before them. */
function gapsIn(entries: Entry[], others: Entry[]): Map<number, Entry[]> {
  const shared = new Set(others.flatMap(({ slot }) => slot ?? []));
  const gaps = new Map<number, Entry[]>();
  let passed = 0;
  for (const entry of entries) {
    if (entry.slot && shared.has(entry.slot)) passed++;
    else append(gaps, passed, entry);
  }
  return gaps;
}

/** A member that stands where another stood is that one, changed. This never makes two orders differ. */
function joinInGaps({ placed, arriving, isFree, join }: Pairing): void {
  const gaps = gapsIn(placed, arriving);
  for (const [gap, entries] of gapsIn(arriving, placed)) {
    const free = (gaps.get(gap) ?? []).filter(isFree);
    for (const [at, entry] of entries.filter(({ slot }) => !slot).entries()) join(free[at], entry);
  }
}

function findPartners(side: Side, arriving: Entry[], earlier: Entry[][], namedBy: string): void {
  const isFree = ({ slot }: Entry): boolean => !slot?.[side];
  const join: Pairing["join"] = (placed, entry) => {
    if (!placed?.slot || !isFree(placed) || !entry || entry.slot) return;
    entry.slot = placed.slot;
    entry.slot[side] = entry.member;
  };
  const pairings = earlier.map((placed): Pairing => ({ placed, arriving, isFree, join }));
  for (const pairing of pairings) {
    joinUnchangedList(pairing);
    if (arriving.every(({ slot }) => slot)) return;
    joinEqual(pairing);
    joinNamesakes(pairing, namedBy);
  }
  // A member that a preferred side has elsewhere did not stand here.
  const tried = new Set<Entry["slot"]>();
  for (const pairing of pairings) {
    joinInGaps({ ...pairing, isFree: (entry) => isFree(entry) && !tried.has(entry.slot) });
    for (const { slot } of pairing.placed) tried.add(slot);
  }
}

/** Members are named by their position in the state. Those that it lacks are counted on from there. */
export function pairInOrder(
  members: Sides<Member[]>,
  describe: (member: Member) => Description,
  namedBy: string,
): Map<string, Sides<Member>> {
  const slots: Sides<Member>[] = [];
  const entries: Sides<Entry[]> = {};
  for (const side of SIDES) {
    const arriving = (members[side] ?? []).map((member): Entry => {
      const description = describe(member);
      return { member, description, text: textOfDescription(description) };
    });
    findPartners(
      side,
      arriving,
      PREFERRED.map((each) => entries[each] ?? []),
      namedBy,
    );
    for (const entry of arriving.filter(({ slot }) => !slot)) {
      entry.slot = { [side]: entry.member };
      slots.push(entry.slot);
    }
    entries[side] = arriving;
  }
  return new Map(slots.map((slot, position) => [String(position), slot]));
}
