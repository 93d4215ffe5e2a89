import { groupBy, unique } from "@/lib/base/collections";
import type { Demand } from "@/lib/catalog/listing";
import { listingNamed } from "@/lib/catalog/listings";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { comparisonOf } from "../comparison";
import type { Estate } from "../estate";
import { analysisOf } from "../plan/analysis";
import type { Resource } from "../resource";
import type { Rule } from "../rule";
import type { LookedUp } from "../world";
import { isLaunchRule } from "./launch-rule";

/** What is read on demand, and further ids of a whole listing by id. */
function canBeDemanded({ world }: Estate, { listing, region, id }: LookedUp): boolean {
  const { use, byId, readMore, read } = listingNamed(listing.kind);
  if (use === "on-demand") return read !== false && (id !== undefined || !byId);
  return id !== undefined && Boolean(byId ?? readMore) && world.in(region).statusOf(listing) === "whole";
}

function lookupsFor(estate: Estate, resource: Resource, rules: Rule[]): LookedUp[] {
  // AWS's side can take a call for each resource, which only a comparison with a state is worth.
  const [comparison, forComparing] = estate.world.recording(() => comparisonOf(estate, resource));
  const [, forJudging] = estate.world.recording(() => {
    for (const rule of rules) rule.check?.(comparison);
    analysisOf(estate, resource);
  });
  return resource.workspace ? [...forComparing, ...forJudging] : resource.definition.launchesOnce ? [] : forJudging;
}

/**
 * What the checks need and the inventory lacks, found by making them. The answers can raise further questions, as a
 * snapshot does about its key, so the collector asks until nothing new comes.
 */
export function demandsOf(estate: Estate): Demand[] {
  const { scope, group } = estate.inputs;
  const rules = estate.rules.filter((rule) => isLaunchRule(rule) || rule.readsOnDemand);
  const lacking: LookedUp[] = [];
  const note = (lookups: LookedUp[]): void => {
    for (const each of lookups) if (!each.isRead && canBeDemanded(estate, each)) lacking.push(each);
  };
  note(estate.lookups.joining);
  if (scope === "account" || (group !== undefined && estate.askedAbout.length === 0)) note(estate.lookups.listing);
  for (const resource of estate.resources) if (estate.isInScope(resource)) note(lookupsFor(estate, resource, rules));

  const regionOf = ({ listing, region }: LookedUp): string => (listing.isGlobal ? GLOBAL : region);
  return [...groupBy(lacking, (each) => `${each.listing.kind} ${regionOf(each)}`).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({
      listing: first.listing,
      region: regionOf(first),
      ids: unique(same.map(({ id }) => id)).sort(),
    })),
  );
}
