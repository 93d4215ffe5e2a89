import { pick, unique } from "@/lib/base/collections";
import { estateOf } from "@/lib/engine";
import { unreadLaunchers } from "@/lib/engine/launch/graph";
import { isLauncher, isRunning } from "@/lib/engine/resource";
import { needsOf } from "@/lib/engine/views/needs";
import type { Inventory } from "@/lib/model/aws/inventory";
import { deniedRegionsNote } from "@/lib/model/aws/inventory";
import type { Launcher, Usage } from "@/lib/model/findings/usage";
import { usageOf } from "@/lib/model/findings/usage";

/** Needs no state: it follows what AWS has. */
export function usagesIn(inventory: Inventory, ids: string[], now: Date): Usage[] {
  const estate = estateOf({ inventory, workspaces: [], scope: "account", now });
  const launchers = estate.resources
    .filter((resource) => isLauncher(resource) && isRunning(resource))
    .map(
      (resource): Launcher => ({
        account: inventory.account,
        ...pick(resource, "key", "type", "name", "region"),
        ...needsOf(estate, resource),
      }),
    );
  const blindSpots = unique(inventory.regions.map((region) => unreadLaunchers(estate.world.in(region))?.reason));
  return ids.map((id) => usageOf(id, launchers, [...blindSpots, ...deniedRegionsNote(inventory.deniedRegions ?? [])]));
}
