// Reads what is asked for only when a launch needs it.

import { remembered, unique } from "@/lib/base/collections";
import { inItsTurn } from "@/lib/base/turns";
import type { Demand } from "@/lib/catalog/listing";
import { listingNamed } from "@/lib/catalog/listings";
import type { Demanded, Inventory } from "@/lib/model/aws/inventory";
import type { RegionCollector } from "./region-collector";

/** A key is found through a snapshot and an alias, and its grants are asked for after its policy. */
const MOST_ROUNDS = 8;

type Collectors = Map<string, RegionCollector>;

async function withAnswers(inventory: Inventory, collectors: Collectors, demands: Demand[]): Promise<Inventory> {
  const listings = new Map(inventory.listings.map((listing) => [`${listing.kind} ${listing.region}`, listing]));
  const reads = demands.map(async ({ listing, region, ids }) => {
    const read = await collectors.get(region)?.readIds(listing, ids);
    if (read) listings.set(`${listing.kind} ${region}`, read);
  });
  await Promise.all(reads);
  return { ...inventory, listings: [...listings.values()] };
}

/** Reads what the launches turn out to need, until they need nothing that was not asked for. */
export async function withDemanded(
  inventory: Inventory,
  collectors: Collectors,
  demandsIn: (read: Inventory) => Demand[],
): Promise<Inventory> {
  const demanded = new Map<string, Demanded>();
  const count = (): number => [...demanded.values()].reduce((sum, { ids }) => sum + 1 + ids.length, 0);
  let read = inventory;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = count();
    const demands = await inItsTurn(() => demandsIn(read));
    for (const {
      listing: { kind },
      region,
      ids,
    } of demands) {
      const soFar = remembered(demanded, `${kind} ${region}`, () => ({ kind, region, ids: [] }));
      soFar.ids = unique([...soFar.ids, ...ids]);
    }
    read = await withAnswers(read, collectors, demands);
    if (count() === before) break;
  }
  return { ...read, demanded: [...demanded.values()] };
}

/** Asks at once for all that an earlier scan came to ask for. The collectors are left as they were. */
export async function withAskedAgain(
  inventory: Inventory,
  collectors: Collectors,
  demanded: Demanded[],
): Promise<Inventory> {
  const copies = new Map([...collectors].map(([region, collector]) => [region, collector.copy()]));
  const demands = demanded
    .filter(({ region }) => !inventory.deniedRegions?.includes(region))
    .map(({ kind, region, ids }) => ({ listing: listingNamed(kind), region, ids }));
  return { ...(await withAnswers(inventory, copies, demands)), demanded };
}
