// Reads what is asked for only when a launch needs it.

import { groupBy, unique } from "@/lib/base/collections";
import { inItsTurn } from "@/lib/base/turns";
import { listingNamed } from "@/lib/catalog/listings";
import type { Demanded, Inventory } from "@/lib/model/aws/inventory";
import type { RegionCollector } from "./region-collector";

/** A key is found through a snapshot and an alias, and its grants are asked for after its policy. */
const MOST_ROUNDS = 8;

type Collectors = Map<string, RegionCollector>;

const slotOf = ({ kind, region }: Pick<Demanded, "kind" | "region">): string => `${kind} ${region}`;

export async function withAnswers(
  inventory: Inventory,
  collectors: Collectors,
  demands: Demanded[],
): Promise<Inventory> {
  const listings = new Map(inventory.listings.map((listing) => [slotOf(listing), listing]));
  const reads = demands.map(async (demand) => {
    const read = await collectors.get(demand.region)?.readIds(listingNamed(demand.kind), demand.ids);
    if (read) listings.set(slotOf(demand), read);
  });
  await Promise.all(reads);
  return { ...inventory, listings: [...listings.values()], demanded: demands };
}

/** Each listing once, with the ids of all its demands. */
const merged = (demands: Demanded[]): Demanded[] =>
  [...groupBy(demands, slotOf).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, ids: unique(same.flatMap(({ ids }) => ids)).sort() })),
  );

/** Less the ids that a listing was asked for without any demand. */
function beyond({ listings }: Inventory, demands: Demanded[]): Demanded[] {
  const asked = new Map(listings.map((listing) => [slotOf(listing), new Set(listing.asked)]));
  return demands.flatMap((demand) => {
    const known = asked.get(slotOf(demand));
    const ids = demand.ids.filter((id) => !known?.has(id));
    return known && ids.length === 0 ? [] : { ...demand, ids };
  });
}

/** What the last scan demanded, less the ids that the same call has by now answered for another listing. */
export function notYetAnswered({ listings }: Inventory, demands: Demanded[]): Demanded[] {
  return demands.map(({ kind, region, ids }) => {
    const { secondTo } = listingNamed(kind);
    const first = listings.find((each) => each.kind === secondTo?.kind && each.region === region);
    const answered = new Set(first?.status === "whole" ? first.asked : []);
    return { kind, region, ids: ids.filter((id) => !answered.has(id)) };
  });
}

const sizeOf = (demands: Demanded[]): number => demands.reduce((sum, { ids }) => sum + 1 + ids.length, 0);

/**
 * Reads what the checks turn out to need, until they need nothing that was not asked for. `start` is `always` with the
 * answers that are there already.
 */
export async function withDemanded(
  always: Inventory,
  start: Inventory,
  collectors: Collectors,
  demandsIn: (read: Inventory) => Demanded[],
): Promise<Inventory> {
  let [read, needed]: [Inventory, Demanded[]] = [start, []];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    needed = merged([...needed, ...beyond(always, await inItsTurn(() => demandsIn(read)))]);
    const asked = merged([...(read.demanded ?? []), ...needed]);
    if (sizeOf(asked) === sizeOf(read.demanded ?? [])) break;
    read = await withAnswers(read, collectors, asked);
  }
  return { ...read, demanded: needed };
}

/** Asks for what is foreseen, and for what follows from the answers. Gives what it asked for. */
export async function askEarly(
  nothing: Inventory,
  collectors: Collectors,
  foreseenIn: (read: Inventory) => Demanded[],
): Promise<Demanded[]> {
  const first = foreseenIn(nothing);
  // The slowest answer must not hold up what follows from the others.
  const byId = first.filter(({ kind }) => listingNamed(kind).use === "needed" || listingNamed(kind).byId);
  const [all] = await Promise.all([
    withAnswers(nothing, collectors, byId).then((start) => withDemanded(nothing, start, collectors, foreseenIn)),
    withAnswers(nothing, collectors, first),
  ]);
  return all.demanded ?? [];
}
