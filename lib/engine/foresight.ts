// What the checks will probably need, by the states alone. It is asked for while the listings are still on their way.
// This decides only when a call is made: the checks ask for whatever it misses.

import { listingNamed } from "@/lib/catalog/listings";
import type { Demanded, Inventory } from "@/lib/model/aws/inventory";
import { demandsAmong, isOnDemand } from "./demands";
import type { Estate } from "./estate";
import { tableOf } from "./judge";
import { asStated } from "./launch/build-graph";
import type { Launch } from "./launch/graph";
import { RULES } from "./rules";
import { type LookedUp, World } from "./world";

/** Most services differ only in their names. */
function distinctLaunches(estate: Estate): Launch[] {
  const distinct = new Map<string, Launch>();
  for (const launcher of estate.inScope())
    for (const graph of [estate.graph, estate.plannedGraph])
      for (const launch of graph?.launchesOf(launcher).map((each) => asStated(estate, each)) ?? []) {
        const values = Object.entries(launch.settings).map(([name, setting]) => [name, setting?.value]);
        if (launch.source || !launch.option.source) distinct.set(JSON.stringify([launcher.region, values]), launch);
      }
  return [...distinct.values()];
}

/** Evidence, and what shares another listing's call, would only wait for the listings. */
function canBeAskedEarly({ listing, id }: LookedUp): boolean {
  const { use, byId, read, readMore, secondTo } = listingNamed(listing.kind);
  if (byId) return id !== undefined && !secondTo;
  return use === "on-demand" ? read !== false : use === "needed" && !read && !readMore && !secondTo;
}

/** `estate` has no listing yet. An answer can raise further questions, as an image does about its snapshots. */
export function foresightOf(estate: Estate): (read: Inventory) => Demanded[] {
  const resources = estate.inScope();
  const [, ofResources] = estate.world.recording(() => {
    tableOf(estate, RULES, []);
    for (const { definition, region } of resources)
      for (const listing of definition.completedBy ?? []) estate.world.in(region).absence(listing);
  });
  const atOnce = ofResources.filter((each) => isOnDemand(each) && canBeAskedEarly(each));
  const launches = distinctLaunches(estate);

  return (read) => {
    const world = new World(read);
    const [, ofLaunches] = world.recording(() => {
      for (const { settings, launcher, source } of launches)
        for (const rule of RULES)
          rule.judgeWay?.(settings, { estate, aws: world.in(launcher.region), when: "now", launcher, source });
    });
    return demandsAmong([...atOnce, ...ofLaunches.filter(canBeAskedEarly)]);
  };
}
