import { diffArrays } from "diff/lib/diff/array.js";
import { byText, groupBy } from "@/lib/base/collections";
import type { Side } from "./field";
import { type Member, SIDES, type Sides } from "./field";

/** Canonical values by key. A key with no value is unknown, and matches anything. */
type Description = Map<string, string | undefined>;

interface Described {
  member: Member;
  description: Description;
  text: string;
}
interface Slot {
  first: Described;
  members: Sides<Member>;
}

function distance(a: Description, b: Description): number {
  const open = (side: Description, key: string): boolean => side.has(key) && side.get(key) === undefined;
  let count = 0;
  for (const key of new Set([...a.keys(), ...b.keys()]))
    if (a.get(key) !== b.get(key) && !open(a, key) && !open(b, key)) count++;
  return count;
}

/** Weighing every pair grows with the square, so beyond this many the members are first split by label. */
const MOST_PAIRS = 2_500;
/** Likewise for finding what an ordered list has gained and lost. */
const MOST_EDITS = 200;

type Matches = Map<Described, Slot>;

function matchClosest(slots: Slot[], candidates: Described[], matches: Matches): void {
  if (slots.length * candidates.length > MOST_PAIRS) {
    matchByPosition(slots, candidates, matches);
    return;
  }
  const free = new Set(slots);
  const pairs = candidates.flatMap((candidate) =>
    slots.map((slot) => ({ candidate, slot, distance: distance(candidate.description, slot.first.description) })),
  );
  for (const { candidate, slot } of pairs.sort((a, b) => a.distance - b.distance))
    if (!matches.has(candidate) && free.delete(slot)) matches.set(candidate, slot);
}

function matchByPosition(slots: Slot[], candidates: Described[], matches: Matches): void {
  for (const [at, candidate] of candidates.entries()) {
    const slot = slots[at];
    if (slot) matches.set(candidate, slot);
  }
}

/** Equal members first, then the closest pairs. Both inputs are sorted, so the result does not depend on AWS's order. */
function match(slots: Slot[], candidates: Described[], labelOf: (member: Member) => string): Matches {
  const matches: Matches = new Map();
  const byContent = groupBy(slots, (slot) => slot.first.text);
  for (const candidate of candidates) {
    const slot = byContent.get(candidate.text)?.shift();
    if (slot) matches.set(candidate, slot);
  }
  const free = [...byContent.values()].flat();
  const left = (): Described[] => candidates.filter((candidate) => !matches.has(candidate));
  if (free.length * left().length > MOST_PAIRS) {
    const byLabel = groupBy(free, (slot) => labelOf(slot.first.member));
    for (const [label, alike] of groupBy(left(), ({ member }) => labelOf(member)))
      matchClosest(byLabel.get(label) ?? [], alike, matches);
  }
  const taken = new Set(matches.values());
  matchClosest(
    free.filter((slot) => !taken.has(slot)),
    left(),
    matches,
  );
  return matches;
}

const textOfDescription = (description: Description): string => JSON.stringify([...description].sort());

/** Members that stayed keep their partner when others come or go. Between those, what is left pairs by position. */
function matchInOrder(slots: Slot[], candidates: Described[]): Matches {
  const matches: Matches = new Map();
  const textsOfBoth = [slots.map(({ first }) => first.text), candidates.map(({ text }) => text)] as const;
  const edits = diffArrays(...textsOfBoth, { maxEditLength: MOST_EDITS }) ?? [];
  const [restOfSlots, restOfCandidates] = [[...slots], [...candidates]];
  let [removed, added] = [0, 0];
  for (const edit of edits) {
    if (edit.removed) removed += edit.count;
    else if (edit.added) added += edit.count;
    else {
      matchByPosition(restOfSlots.splice(0, removed), restOfCandidates.splice(0, added), matches);
      matchByPosition(restOfSlots.splice(0, edit.count), restOfCandidates.splice(0, edit.count), matches);
      [removed, added] = [0, 0];
    }
  }
  matchByPosition(restOfSlots, restOfCandidates, matches);
  return matches;
}

/** Matches the members of a list whose order means something, such as a group's overrides. They are named by position. */
export function pairInOrder(
  members: Sides<Member[]>,
  describe: (member: Member) => Description,
): Map<string, Sides<Member>> {
  const slots: Slot[] = [];
  for (const side of SIDES) {
    const candidates = (members[side] ?? []).map((member): Described => {
      const description = describe(member);
      return { member, description, text: textOfDescription(description) };
    });
    fill(slots, side, candidates, matchInOrder(slots, candidates));
  }
  return new Map(slots.map((slot, position) => [String(position), slot.members]));
}

function fill(slots: Slot[], side: Side, candidates: Described[], matches: Matches): void {
  for (const candidate of candidates) {
    const slot = matches.get(candidate);
    if (slot) slot.members[side] = candidate.member;
    else slots.push({ first: candidate, members: { [side]: candidate.member } });
  }
}

/** Matches the members of a set that have no identity of their own, such as launch specifications. */
export function pairByLikeness(
  members: Sides<Member[]>,
  describe: (member: Member) => Description,
  labelOf: (member: Member) => string,
): Map<string, Sides<Member>> {
  const single = SIDES.every((side) => (members[side]?.length ?? 0) <= 1);
  const slots: Slot[] = [];
  for (const side of SIDES) {
    const candidates = (members[side] ?? [])
      .map((member): Described => {
        const description: Description = single ? new Map() : describe(member);
        return { member, description, text: textOfDescription(description) };
      })
      .sort((a, b) => byText(a.text, b.text));
    fill(slots, side, candidates, match(slots, candidates, labelOf));
  }
  const labelled = new Map<string, Sides<Member>>();
  for (const [label, alike] of groupBy(slots, (slot) => labelOf(slot.first.member)))
    for (const [at, slot] of alike.entries()) labelled.set(at === 0 ? label : `${label} #${at + 1}`, slot.members);
  return labelled;
}
