import { groupBy, unique } from "@/lib/base/collections";
import type { Demand } from "@/lib/catalog/listing";
import { listingNamed } from "@/lib/catalog/listings";
import { comparisonOf } from "../comparison";
import type { Estate } from "../estate";
import type { LookedUp } from "../world";
import { isLaunchRule } from "./launch-rule";

/**
 * The listings on demand that the launches need and the inventory lacks, found by judging them. The answers can raise
 * further questions, as a snapshot does about its key, so the collector asks until nothing new comes.
 */
export function demandsOf(estate: Estate): Demand[] {
  const rules = estate.rules.filter(isLaunchRule);
  const lacking: LookedUp[] = [];
  for (const resource of estate.resources) {
    if (!estate.isInScope(resource)) continue;
    const comparison = comparisonOf(estate, resource);
    const [, lookups] = estate.world.recording(() => rules.map((rule) => rule.check?.(comparison)));
    for (const lookedUp of lookups)
      if (!lookedUp.isRead && listingNamed(lookedUp.listing.kind).use === "on-demand") lacking.push(lookedUp);
  }
  return [...groupBy(lacking, ({ listing, region }) => `${listing.kind} ${region}`).values()].flatMap((same) =>
    same.slice(0, 1).map(({ listing, region }) => ({ listing, region, ids: unique(same.map(({ id }) => id)).sort() })),
  );
}
