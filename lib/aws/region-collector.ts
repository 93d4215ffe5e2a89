import { chunks, remembered, unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import type { Attributes } from "@/lib/base/values";
import { holdsListing, itemsIn, withoutRepeats } from "@/lib/catalog/answers";
import type { Collector, ListingDefinition, Pages, Wanted } from "@/lib/catalog/listing";
import { filter, isNotFound } from "@/lib/catalog/listing";
import { listingNamed } from "@/lib/catalog/listings";
import type { Lasting, Listing } from "@/lib/model/aws/inventory";
import type { ListingKind } from "@/lib/model/aws/lookups";
import type { RegionApi } from "./calls";
import { stillHolding } from "./lasting";

/** EC2 takes 200 filter values in one call. */
const IDS_IN_A_FILTER = 200;
/** A filter takes wildcards, which must not get through. */
const PLAIN_ID = /^[\w.:/-]{1,255}$/;

function inputAbout(byId: NonNullable<ListingDefinition["byId"]>, ids: string[]): object {
  if ("filter" in byId) return { Filters: [filter(byId.filter, ...ids)] };
  const [id = ""] = ids;
  return "parameter" in byId ? { [byId.parameter]: id } : byId.inputFor(id);
}

/** About one id: what a call gave, or what has lasted since the last scan. */
type Answer = Pages & { lasting?: Attributes };

export interface RegionRequest {
  now: Date;
  wanted: Wanted;
  isAskedAbout(groupName: string): boolean;
  /** What the last scan left of this listing. */
  lasting(kind: string): Lasting[];
  /** Sees each call that is made. */
  counted(call: Promise<Pages>): Promise<Pages>;
}

/** Reads each listing of one region once. Listings start at once, and wait only for those whose ids they need. */
export class RegionCollector implements Collector {
  readonly now: Date;
  readonly wanted: Wanted;
  private readonly listings = new Map<string, Promise<Listing>>();
  private readonly wholeCalls = new Map<string, Promise<Pages>>();
  private readonly answersById = new Map<string, Map<string, Promise<Answer>>>();

  constructor(
    private readonly api: RegionApi,
    private readonly region: string,
    private readonly request: RegionRequest,
  ) {
    this.now = request.now;
    this.wanted = request.wanted;
  }

  isAskedAbout(groupName: string): boolean {
    return this.request.isAskedAbout(groupName);
  }

  call({ kind }: ListingKind, input?: object, mostPages?: number): Promise<Pages> {
    return this.request.counted(this.api.readPages(listingNamed(kind), input, mostPages));
  }

  listing<Item>({ kind }: ListingKind<Item>): Promise<Listing<Item>> {
    const read = async (listing: ListingDefinition): Promise<Listing> => {
      if (listing.read) return listing.read(this);
      const source = listing.secondTo ?? listing;
      return this.gather(listing, [await remembered(this.wholeCalls, source.kind, () => this.call(source))]);
    };
    return remembered(this.listings, kind, () => read(listingNamed(kind))) as Promise<Listing<Item>>;
  }

  gather<Item>({ kind }: ListingKind<Item>, calls: Pages[], asked?: string[]): Listing<Item> {
    const listing = listingNamed(kind);
    const { status = "whole", reason } = calls.find((call) => call.failure)?.failure ?? {};
    const about = { kind, region: this.region, status, reason, asked: asked && [...asked].sort() };
    const responses = calls.flatMap((call) => call.responses);
    try {
      // AWS sends an empty list. Something that imitates it and sends none must not make every instance type unknown.
      if (
        listing.use === "on-demand" &&
        !listing.isSingle &&
        !responses.every((response) => holdsListing(listing, response))
      )
        throw new InputError("No list.");
      const items = responses.flatMap((response) => itemsIn(listing, response));
      return { ...about, items: withoutRepeats(listing, items) as Item[] };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return {
        ...about,
        status: "failed",
        reason: `${listing.action} gave an answer that is not as AWS documents it.`,
        items: [],
      };
    }
  }

  /** Adds to what was asked before. Of a listing on demand, an id whose call fails spoils no other. */
  async readIds<Item>(kind: ListingKind<Item>, ids: string[]): Promise<Listing<Item>> {
    const listing = listingNamed(kind.kind);
    const { byId, readMore } = listing;
    if (readMore) {
      const more = this.listing<Attributes>(listing).then((soFar) => readMore(this, soFar, ids));
      this.listings.set(listing.kind, more);
      return more as Promise<Listing<Item>>;
    }
    if (!byId) return this.listing(kind);

    const holding = await this.stillHolding(listing);
    const known = remembered(this.answersById, listing.kind, () => new Map<string, Promise<Answer>>());
    for (const id of ids) {
      const item = holding.get(id);
      if (item && !known.has(id)) known.set(id, Promise.resolve({ responses: [], lasting: item }));
    }
    const fresh = unique(ids).filter((id) => !known.has(id) && (!("filter" in byId) || PLAIN_ID.test(id)));
    for (const some of chunks(fresh, "filter" in byId ? IDS_IN_A_FILTER : 1)) {
      const call = this.call(listing, inputAbout(byId, some)).then((pages) => ({
        failure: listing.isGoneWhenNotFound && isNotFound(pages) ? undefined : pages.failure,
        responses: pages.responses.map((response) => ({ ...response, Asked: some })),
      }));
      for (const id of some) known.set(id, call);
    }
    const answers = new Map<string, Answer>();
    for (const [id, answer] of known) answers.set(id, await answer);
    if (listing.use !== "on-demand") return this.gather(kind, unique(answers.values()), [...answers.keys()]);
    const answered = new Map([...answers].filter(([, pages]) => !pages.failure));
    const gathered = this.gather(kind, unique(answered.values()), [...answered.keys()]);
    const lasting = [...answered.values()].flatMap((answer) => answer.lasting ?? []) as Item[];
    return {
      ...gathered,
      items: [...gathered.items, ...lasting],
      reason: gathered.reason ?? [...answers.values()].find((pages) => pages.failure)?.failure?.reason,
    };
  }

  /**
   * It waits for the other listing even with nothing to prove. An answer must be newer than the mark that it is kept
   * under, or a change between the two would never be seen.
   */
  private async stillHolding(listing: ListingDefinition): Promise<Map<string | undefined, Attributes>> {
    if (!listing.lastsBy) return new Map();
    const { items } = await this.listing<Attributes>(listingNamed(listing.lastsBy.listing.kind));
    return stillHolding(listing, this.request.lasting(listing.kind), items);
  }
}
