import { byText, groupBy } from "@/lib/base/collections";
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

/** Equal members first, then the closest pairs. Both inputs are sorted, so the result does not depend on AWS's order. */
function match(slots: Slot[], candidates: Described[]): Map<Described, Slot> {
  const matches = new Map<Described, Slot>();
  const byContent = groupBy(slots, (slot) => slot.first.text);
  for (const candidate of candidates) {
    const slot = byContent.get(candidate.text)?.shift();
    if (slot) matches.set(candidate, slot);
  }
  const free = new Set([...byContent.values()].flat());
  const pairs = candidates
    .filter((candidate) => !matches.has(candidate))
    .flatMap((candidate) =>
      [...free].map((slot) => ({ candidate, slot, distance: distance(candidate.description, slot.first.description) })),
    )
    .sort((a, b) => a.distance - b.distance);
  for (const { candidate, slot } of pairs)
    if (!matches.has(candidate) && free.delete(slot)) matches.set(candidate, slot);
  return matches;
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
        return { member, description, text: JSON.stringify([...description].sort()) };
      })
      .sort((a, b) => byText(a.text, b.text));
    const matches = match(slots, candidates);
    for (const candidate of candidates) {
      const slot = matches.get(candidate);
      if (slot) slot.members[side] = candidate.member;
      else slots.push({ first: candidate, members: { [side]: candidate.member } });
    }
  }
  const labelled = new Map<string, Sides<Member>>();
  for (const [label, alike] of groupBy(slots, (slot) => labelOf(slot.first.member)))
    for (const [at, slot] of alike.entries()) labelled.set(at === 0 ? label : `${label} #${at + 1}`, slot.members);
  return labelled;
}
