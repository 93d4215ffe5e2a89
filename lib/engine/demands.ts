// What the collector must ask for beside the listings that it always reads.

import { remembered, unique } from "@/lib/base/collections";
import { listingNamed } from "@/lib/catalog/listings";
import type { Demanded } from "@/lib/model/aws/inventory";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { ListingKind } from "@/lib/model/aws/lookups";
import type { Estate } from "./estate";
import { tableOf } from "./judge";
import { toJudge } from "./plan/touched";
import type { Rule } from "./rule";
import { RULES } from "./rules";
import type { Table } from "./table";
import type { LookedUp } from "./world";

/** What is read on demand, and further ids of a listing by id. */
function isDemanded({ kind }: ListingKind<never>): boolean {
  const { use, byId, readMore, read } = listingNamed(kind);
  return use === "on-demand" ? read !== false : Boolean(byId ?? readMore);
}

const DEMANDING_RULES = RULES.filter(({ reads }) => reads?.some(isDemanded));

function canBeAsked({ world }: Estate, { listing, region, id }: LookedUp): boolean {
  if (!isDemanded(listing)) return false;
  const { use, byId } = listingNamed(listing.kind);
  if (use === "on-demand") return id !== undefined || !byId;
  return id !== undefined && world.in(region).statusOf(listing) === "whole";
}

export const isOnDemand = ({ listing }: LookedUp): boolean => listingNamed(listing.kind).use === "on-demand";

/** Each listing of each region once, with the ids that were looked up there. */
export function demandsAmong(lookups: LookedUp[]): Demanded[] {
  const demands = new Map<string, { kind: string; region: string; ids: Set<string | undefined> }>();
  for (const each of lookups) {
    const { kind, isGlobal, byId, readMore } = listingNamed(each.listing.kind);
    const region = isGlobal ? GLOBAL : each.region;
    const { ids } = remembered(demands, `${kind} ${region}`, () => ({
      kind,
      region,
      ids: new Set<string | undefined>(),
    }));
    if (byId ?? readMore) ids.add(each.id);
  }
  return [...demands.values()].map((demand) => ({ ...demand, ids: unique(demand.ids).sort() }));
}

/**
 * All that the checks look up there, read yet or not, found by making them. An answer can raise further questions, as a
 * snapshot does about its key, so the collector asks until nothing new comes. With every rule, the table of that last
 * round is the evaluation's.
 */
export function tableAndDemands(estate: Estate, rules: readonly Rule[]): { table: Table; demands: Demanded[] } {
  const [table, lookups] = estate.world.recording(() => tableOf(estate, rules, toJudge(estate)));
  return { table, demands: demandsAmong(lookups.filter((each) => canBeAsked(estate, each))) };
}

export const demandsOf = (estate: Estate): Demanded[] => tableAndDemands(estate, DEMANDING_RULES).demands;
