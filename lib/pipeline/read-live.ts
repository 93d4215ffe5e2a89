// Reads from AWS what a question needs.

import type { CollectRequest } from "@/lib/aws/collect";
import { unique } from "@/lib/base/collections";
import { canHarm, dependencyChangesIn } from "@/lib/catalog/dependencies/changes";
import { estateOf } from "@/lib/engine";
import { demandsOf, tableAndDemands } from "@/lib/engine/demands";
import type { Estate, Inputs } from "@/lib/engine/estate";
import { foresightOf } from "@/lib/engine/foresight";
import { RULES } from "@/lib/engine/rules";
import type { Table } from "@/lib/engine/table";
import type { World } from "@/lib/engine/world";
import { regionsIn, wantedIn } from "@/lib/inputs/wanted";
import type { Demanded, Inventory } from "@/lib/model/aws/inventory";
import { GLOBAL } from "@/lib/model/aws/inventory";

/** What is being asked, which decides what is read on demand. */
export type Asking = Pick<Inputs, "workspaces" | "scope" | "group" | "types" | "isAlone" | "withRemedies">;
export type LiveRequest = Omit<CollectRequest, "wanted" | "demands" | "foresee" | "isAskedAbout"> &
  Asking & {
    /** A person waits, so what the states name is asked for early. */
    isAwaited?: boolean;
    /** Sees each round's estate. The last is that of all that was read. */
    onEstate?(estate: Estate): void;
    /** What to ask for beside what the checks need. */
    moreDemands?(world: World): Demanded[];
  };

/** Before AWS is read, a name may be any group that starts with it, or that a state has at such an address. */
function mayBeAskedAbout({ workspaces, group }: Asking): (name: string) => boolean {
  if (group === undefined) return () => false;
  const begins = (text: string): boolean => text.toLowerCase().startsWith(group.toLowerCase());
  const byAddress = new Set(
    workspaces.flatMap(({ state }) => state.resources.filter(({ address }) => begins(address)).map(({ id }) => id)),
  );
  return (name) => begins(name) || byAddress.has(name);
}

type Regions = Pick<Inventory, "regions" | "whyNotAllRegions" | "otherRegions"> & Pick<CollectRequest, "connection">;

/**
 * Without regions of its own, a request takes those of the states and of what their plans can harm, else the SDK's
 * default. A group is looked for in all, and so is what launches with a profile or role that a plan changes.
 */
async function regionsToRead(live: LiveRequest): Promise<Regions> {
  const { access, regions: asked, workspaces, group, isAlone } = live;
  const harmed = isAlone
    ? dependencyChangesIn(workspaces)
        .filter(canHarm)
        .map(({ region }) => region)
    : [];
  const named =
    asked.length > 0 ? asked : unique([...regionsIn(workspaces), ...harmed]).filter((region) => region !== GLOBAL);
  const { defaultRegion } = await import("@/lib/aws/access");
  const known = named.length > 0 ? named : unique([await defaultRegion(access.profile)]);
  if (!harmed.includes(GLOBAL) && (group === undefined || asked.length > 0)) return { regions: known };

  const { connect } = await import("@/lib/aws/collect");
  const { regionsToStartIn, withEnabledRegions } = await import("@/lib/aws/regions");
  const connection = live.connection ?? (await connect(access, regionsToStartIn(known)));
  const { regions, whyNotAll } = await withEnabledRegions(connection, known);
  if (asked.length === 0) return { connection, regions, whyNotAllRegions: whyNotAll };
  return {
    connection,
    regions: asked,
    whyNotAllRegions: whyNotAll,
    otherRegions: regions.filter((region) => !asked.includes(region)),
  };
}

async function read(live: LiveRequest, demandsIn: (estate: Estate) => Demanded[]): Promise<Inventory> {
  const { workspaces, scope, group, types, withRemedies, isAlone, isAwaited, onEstate, moreDemands, ...request } = live;
  const [{ collect }, { regions, connection = live.connection, ...unread }] = await Promise.all([
    import("@/lib/aws/collect"),
    regionsToRead(live),
  ]);
  const question = { workspaces, scope, group, types, withRemedies, isAlone };
  const estateIn = (inventory: Inventory): Estate =>
    estateOf({ ...question, inventory: { ...inventory, ...unread }, now: new Date() });
  const inventory = await collect({
    ...request,
    connection,
    regions,
    wanted: (region) => wantedIn(workspaces, region),
    isAskedAbout: mayBeAskedAbout(question),
    foresee: isAwaited && group === undefined ? (nothing) => foresightOf(estateIn(nothing)) : undefined,
    demands(inventory) {
      const estate = estateIn(inventory);
      onEstate?.(estate);
      return [...demandsIn(estate), ...(moreDemands?.(estate.world) ?? [])];
    },
  });
  return { ...inventory, ...unread };
}

export const readLive = (live: LiveRequest): Promise<Inventory> => read(live, demandsOf);

/** The checks, as they were made on an inventory. */
export interface Judged {
  estate: Estate;
  table: Table;
}

/** For a person who waits. It asks early for what the states name, and keeps the checks that found nothing more to ask. */
export async function readAndJudge(live: LiveRequest): Promise<{ inventory: Inventory; judged?: Judged }> {
  let last: Judged | undefined;
  function demandsIn(estate: Estate): Demanded[] {
    const { table, demands } = tableAndDemands(estate, RULES);
    last = { estate, table };
    return demands;
  }
  const inventory = await read({ ...live, isAwaited: true }, demandsIn);
  return { inventory, judged: last?.estate.inputs.inventory.listings === inventory.listings ? last : undefined };
}
