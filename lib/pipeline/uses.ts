// `uses` on the command line. It needs no state: it follows what AWS has.

import type { CollectRequest } from "@/lib/aws/collect";
import { unique } from "@/lib/base/collections";
import { textsOf } from "@/lib/base/values";
import { OWNER } from "@/lib/catalog/listing";
import { diskSnapshots } from "@/lib/catalog/listings/disk-snapshots";
import { images } from "@/lib/catalog/listings/images";
import { instances } from "@/lib/catalog/listings/instances";
import { ownImages } from "@/lib/catalog/listings/own-images";
import { volumes } from "@/lib/catalog/listings/volumes";
import { thingsIn, unreadListings, whereToFind } from "@/lib/catalog/things";
import { estateOf } from "@/lib/engine";
import { demandsOf } from "@/lib/engine/demands";
import { usersIn } from "@/lib/engine/launch/users";
import type { World } from "@/lib/engine/world";
import type { Demanded, Inventory } from "@/lib/model/aws/inventory";
import { KMS_KEY, meaningOf, possibleIds } from "@/lib/model/findings/spellings";
import type { Usage } from "@/lib/model/findings/usage";
import { usagesOf, withRegionsInDoubt } from "@/lib/model/findings/usage";

/** What it takes to find these ids, and the keys of the instances' volumes, beside what launches need. */
export function demandsToFind({ inventory }: World, texts: string[]): Demanded[] {
  const meanings = possibleIds(texts).map(meaningOf);
  const idsOf = (noun: string | undefined): string[] =>
    meanings.flatMap((meaning) => (meaning.noun === noun ? meaning.names.slice(-1) : []));
  return inventory.regions.flatMap((region) => {
    const running = inventory.listings.find((each) => each.kind === instances.kind && each.region === region);
    const attached = idsOf(KMS_KEY).length > 0 ? running?.items.flatMap(({ VolumeIds }) => textsOf(VolumeIds)) : [];
    const byId: Demanded[] = [
      { kind: images.kind, region, ids: idsOf("image") },
      { kind: diskSnapshots.kind, region, ids: idsOf("snapshot") },
      { kind: ownImages.kind, region, ids: idsOf(undefined).length > 0 ? [OWNER] : [] },
      { kind: volumes.kind, region, ids: attached ?? [] },
    ];
    const whole = unique(meanings.flatMap(({ noun }) => whereToFind(noun)));
    return [...byId.filter((each) => each.ids.length > 0), ...whole.map(({ kind }) => ({ kind, region, ids: [] }))];
  });
}

/** Without regions of its own, it reads every enabled one. `enabled` is absent if AWS did not say which those are. */
export async function readEveryRegion(
  request: Pick<CollectRequest, "access" | "regions" | "onProgress">,
  moreDemands: (world: World) => Demanded[],
): Promise<{ inventory: Inventory; enabled?: string[] }> {
  const { collect, connect } = await import("@/lib/aws/collect");
  const { defaultRegion } = await import("@/lib/aws/access");
  const named = request.regions.length > 0 ? request.regions : unique([await defaultRegion(request.access.profile)]);
  const connection = await connect(request.access, named);
  const answer = await connection.home.enabledRegions().catch(() => []);
  const enabled = answer.length > 0 ? answer : undefined;
  const inventory = await collect({
    ...request,
    connection,
    regions: request.regions.length > 0 ? named : unique([...named, ...answer]),
    demands(read) {
      const estate = estateOf({ inventory: read, workspaces: [], scope: "account", now: new Date() });
      return [...demandsOf(estate), ...moreDemands(estate.world)];
    },
  });
  return { inventory, enabled };
}

export function usagesIn(inventory: Inventory, texts: string[], now: Date, enabled?: string[]): Usage[] {
  const { regions } = inventory;
  const { users, unlisted } = usersIn(estateOf({ inventory, workspaces: [], scope: "account", now }));
  const things = thingsIn(inventory, possibleIds(texts)).map((thing) => withRegionsInDoubt(thing, regions, enabled));
  return usagesOf(texts, {
    things,
    suggestions: things,
    users,
    blindSpots: [...unlisted, ...unreadListings(inventory)],
    advice:
      inventory.origin === "live"
        ? "Check the spelling, the account and the region."
        : "Check the spelling. The export script saves an unused image or snapshot only if it is given its id.",
  });
}
