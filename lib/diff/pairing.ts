import { byText, groupBy } from "@/lib/base/collections";
import type { Side } from "./field";
import { type Member, SIDES, type Sides } from "./field";

/** Canonical values by key. A key with no value is unknown, and matches anything. */
export type Description = Map<string, string | undefined>;

export interface Described {
  member: Member;
  description: Description;
  text: string;
}
interface Slot {
  first: Described;
  members: Sides<Member>;
}

export function distance(a: Description, b: Description): number {
  const open = (side: Description, key: string): boolean => side.has(key) && side.get(key) === undefined;
  let count = 0;
  for (const key of new Set([...a.keys(), ...b.keys()]))
    if (a.get(key) !== b.get(key) && !open(a, key) && !open(b, key)) count++;
  return count;
}

/** Weighing every pair grows with the square, so beyond this many the members are first split by label. */
export const MOST_PAIRS = 2_500;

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

export const textOfDescription = (description: Description): string => JSON.stringify([...description].sort());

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
