import { groupBy, unique } from "@/lib/base/collections";
import { digestOf, plus } from "@/lib/base/digests";
import type { Demand } from "@/lib/catalog/listing";
import { listingNamed } from "@/lib/catalog/listings";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { comparisonOf } from "../comparison";
import type { Estate } from "../estate";
import type { Memory } from "../memory/memory";
import { analysisOf } from "../plan/analysis";
import type { Resource } from "../resource";
import type { LookedUp } from "../world";
import { isLaunchRule, launchesPass } from "./launch-rule";

/** What is read on demand, and further ids of a whole listing by id. */
function canBeDemanded({ world }: Estate, { listing, region, id }: LookedUp): boolean {
  const { use, byId, readMore, read } = listingNamed(listing.kind);
  if (use === "on-demand") return read !== false && (id !== undefined || !byId);
  return id !== undefined && Boolean(byId ?? readMore) && world.in(region).statusOf(listing) === "whole";
}

function lookupsFor(estate: Estate, resource: Resource): LookedUp[] {
  if (!estate.isInScope(resource)) return [];
  const rules = estate.once(lookupsFor, undefined, () =>
    estate.rules.filter((rule) => isLaunchRule(rule) || rule.readsOnDemand),
  );
  // AWS's side can take a call for each resource, which only a comparison with a state is worth.
  const [comparison, forComparing] = estate.world.recording(() => comparisonOf(estate, resource));
  const [, forJudging] = estate.world.recording(() => {
    const arePassed = launchesPass(comparison);
    for (const rule of rules) if (!(arePassed && isLaunchRule(rule))) rule.check?.(comparison);
    analysisOf(estate, resource);
  });
  return resource.workspace ? [...forComparing, ...forJudging] : resource.definition.launchesOnce ? [] : forJudging;
}

function lookupsForJoining({ inputs: { scope, group }, lookups, askedAbout }: Estate): LookedUp[] {
  const needsEveryResource = scope === "account" || (group !== undefined && askedAbout.length === 0);
  return needsEveryResource ? [...lookups.joining, ...lookups.listing] : lookups.joining;
}

const regionOf = ({ listing, region }: LookedUp): string => (listing.isGlobal ? GLOBAL : region);

/**
 * What the checks need and the inventory lacks, found by making them. The answers can raise further questions, as a
 * snapshot does about its key, so the collector asks until nothing new comes.
 */
export function demandsOf(estate: Estate): Demand[] {
  const lacking: LookedUp[] = [];
  const note = (lookups: LookedUp[]): void => {
    for (const each of lookups) if (!each.isRead && canBeDemanded(estate, each)) lacking.push(each);
  };
  note(lookupsForJoining(estate));
  for (const resource of estate.resources) note(lookupsFor(estate, resource));
  return [...groupBy(lacking, (each) => `${each.listing.kind} ${regionOf(each)}`).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({
      listing: first.listing,
      region: regionOf(first),
      ids: unique(same.map(({ id }) => id)).sort(),
    })),
  );
}

function digestOfNeeds(estate: Estate, owner: string, lookups: LookedUp[]): number {
  const needs = lookups
    .filter(
      (each) => (!each.isRead || listingNamed(each.listing.kind).use === "on-demand") && canBeDemanded(estate, each),
    )
    .map((each) => `${each.listing.kind} ${regionOf(each)} ${each.id}`);
  return needs.length > 0 ? digestOf([owner, unique(needs).sort()]) : 0;
}

/** A digest of what the checks need on demand, read or not. While it stays, so does what a scan must ask for. */
export function digestOfDemands(estate: Estate, memory: Memory): string {
  function needsOfResource(key: string): number {
    const lookups = memory.tracing(key, () => estate.claimsOn(key).flatMap((claim) => lookupsFor(estate, claim)));
    const needs = digestOfNeeds(estate, key, lookups);
    memory.keep(key, { needs });
    return needs;
  }
  let sum = digestOfNeeds(estate, "", lookupsForJoining(estate));
  for (const key of estate.keys) sum = plus(sum, memory.recall(key)?.needs ?? needsOfResource(key));
  return String(sum);
}
