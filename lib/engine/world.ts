import { groupBy, remembered } from "@/lib/base/collections";
import { listingNamed } from "@/lib/catalog/listings";
import type { Inventory, Listing } from "@/lib/model/aws/inventory";
import { ANY_REGION, GLOBAL } from "@/lib/model/aws/inventory";
import type { Gone, IndexBy, ListingKind, Lookup, Lookups, Unread } from "@/lib/model/aws/lookups";
import { GONE } from "@/lib/model/aws/lookups";
import type { Gap } from "@/lib/model/findings/finding";

/** One thing that was looked up, and whether the inventory could answer. */
export interface LookedUp {
  listing: ListingKind;
  region: string;
  id?: string;
  isRead: boolean;
}

function reasonFor({ noun, action }: ListingKind, listing: Listing | undefined): string {
  if (listing?.reason) return listing.reason;
  return listing?.status === "whole"
    ? `The listing of ${noun} was not asked for it (${action}).`
    : `The ${noun} were not listed (${action}).`;
}

/** A listing as a plan would leave it. */
export interface PlannedListing extends Listing {
  /** The ids of what the plan destroys, which is gone whether it was read or not. */
  gone: Set<string>;
  /** What the plan makes. AWS is not asked about that. */
  made: Set<unknown>;
  doubts: Map<string, Unread>;
}

/** A listing with its indexes, each built when it is first used. */
class Indexed {
  private readonly indexes = new Map<unknown, Map<unknown, unknown[]>>();
  readonly asked: Set<string> | undefined;
  readonly doubts: PlannedListing["doubts"] | undefined;

  constructor(readonly listing: Listing & Partial<PlannedListing>) {
    this.asked = listing.asked && new Set(listing.asked);
    this.doubts = listing.doubts;
  }

  where<Item>(by: IndexBy<Item>, value: string): Item[] {
    let index = this.indexes.get(by);
    if (!index) {
      index = groupBy<unknown, Item>(this.listing.items as Item[], typeof by === "string" ? (item) => item[by] : by);
      this.indexes.set(by, index);
    }
    return (index.get(value) ?? []) as Item[];
  }
}

/** An inventory, indexed. */
export class World {
  private readonly listings = new Map<string, Map<string, Indexed>>();
  private readonly regions = new Map<string, Lookups>();
  constructor(
    readonly inventory: Inventory,
    private readonly recorder: { log?: LookedUp[] } = {},
  ) {
    for (const listing of inventory.listings)
      remembered(this.listings, listing.kind, () => new Map()).set(listing.region, new Indexed(listing));
  }

  /** The same account with some listings changed. What is looked up there is recorded here. */
  with(changed: PlannedListing[]): World {
    if (changed.length === 0) return this;
    return new World({ ...this.inventory, listings: [...this.inventory.listings, ...changed] }, this.recorder);
  }

  listing({ kind }: ListingKind<never>, region: string): Listing | undefined {
    return this.listings.get(kind)?.get(region)?.listing;
  }

  /** Gives what `work` looked up, and keeps that from any recording around it. */
  recording<Result>(work: () => Result): [Result, LookedUp[]] {
    const [outer, log]: [LookedUp[] | undefined, LookedUp[]] = [this.recorder.log, []];
    this.recorder.log = log;
    try {
      return [work(), log];
    } finally {
      this.recorder.log = outer;
    }
  }

  get isRecording(): boolean {
    return this.recorder.log !== undefined;
  }

  in(region: string): Lookups {
    return this.regions.get(region) ?? remembered(this.regions, region, () => this.lookupsIn(region));
  }

  private lookupsIn(region: string): Lookups {
    const here = new Map<string, Indexed | undefined>();
    for (const [kind, byRegion] of this.listings)
      here.set(kind, byRegion.get(listingNamed(kind).isGlobal ? GLOBAL : region));
    const indexOf = ({ kind }: ListingKind<never>): Indexed | undefined => here.get(kind);
    const unread = new Map<ListingKind, Unread>();
    const lastNoted = new Map<unknown, Pick<LookedUp, "id" | "isRead"> & { log: LookedUp[] }>();
    const note = (listing: ListingKind<never>, isRead: boolean, id?: string): void => {
      const { log } = this.recorder;
      if (!log) return;
      // Thousands of launches ask about the same image.
      const last = lastNoted.get(listing);
      if (last?.log === log && last.id === id && last.isRead === isRead) return;
      lastNoted.set(listing, { log, id, isRead });
      log.push({ listing: listing as ListingKind, region, id, isRead });
    };
    const matching = <Item>(listing: ListingKind<Item>, by: IndexBy<Item>, value: string): Item[] =>
      indexOf(listing)?.where(by, value) ?? [];
    const absence = (listing: ListingKind<never>, itemId?: string): Gone | Unread => {
      const id = itemId === undefined ? undefined : (listing.askedAs?.(itemId) ?? itemId);
      const indexed = indexOf(listing);
      const planned = itemId === undefined ? undefined : indexed?.doubts?.get(itemId);
      if (planned || (itemId && indexed?.listing.gone?.has(itemId))) return planned ?? GONE;
      const speaksForIt = indexed?.listing.status === "whole" && (id === undefined || (indexed.asked?.has(id) ?? true));
      note(listing, speaksForIt, id);

      if (speaksForIt) return GONE;
      const kind = listing as ListingKind;
      return remembered(unread, kind, () => ({
        status: "unread",
        listing: kind,
        reason: reasonFor(kind, indexed?.listing),
      }));
    };
    const findBy = <Item>(listing: ListingKind<Item>, by: IndexBy<Item>, value: string): Lookup<Item> => {
      const indexed = indexOf(listing);
      const item = indexed?.where(by, value)[0];
      if (item === undefined || indexed?.doubts?.has(value)) return absence(listing, value);
      if (this.isRecording && !indexed?.listing.made?.has(item)) note(listing, true, listing.askedAs?.(value) ?? value);
      return { status: "found", item };
    };
    const noted = <Item>(listing: ListingKind<Item>, items: Item[] = [], value?: string): Item[] => {
      if (items.length > 0) note(listing, true, value && (listing.askedAs?.(value) ?? value));
      else absence(listing, value);
      return items;
    };
    return {
      account: this.inventory.account,
      region,
      absence,
      findBy,
      find: (listing, id) => findBy(listing, listing.id, id),
      where: (listing, by, value) => noted(listing, matching(listing, by, value), value),
      all: <Item>(listing: ListingKind<Item>) => noted(listing, indexOf(listing)?.listing.items as Item[] | undefined),
      statusOf: (listing) => indexOf(listing)?.listing.status ?? "absent",
      wasAsked: (listing, id) => indexOf(listing)?.asked?.has(id) ?? false,
    };
  }

  /** The regions that were read in which something of this region can be. */
  regionsFor(region: string | undefined): string[] {
    return this.inventory.regions.filter((read) => !region || read === region || read === ANY_REGION);
  }

  /** Listings on demand are no gaps: what rests on them is named as not checked. */
  gaps(): Gap[] {
    const gaps: Gap[] = [];
    for (const listing of this.inventory.listings) {
      const { kind, region, status } = listing;
      const definition = listingNamed(kind);
      const { use, secondTo, action } = definition;
      const isCovered = secondTo && (secondTo.action === action || this.in(region).statusOf(secondTo) === "whole");
      if (status === "whole" || use === "on-demand" || isCovered) continue;
      gaps.push({ kind, region, status, action, reason: reasonFor(definition, listing), optional: use === "evidence" });
    }
    return gaps;
  }
}
