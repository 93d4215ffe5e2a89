import { groupBy, remembered } from "@/lib/base/collections";
import {
  ANY_REGION,
  GLOBAL,
  IMAGE_ALIAS_PREFIX,
  type Inventory,
  type Items,
  idOf,
  LISTINGS,
  type Listing,
  type ListingKind,
  type TemplateSpecification,
} from "@/lib/model/aws/inventory";
import type { Gap } from "@/lib/model/findings/finding";

export type Unread = { status: "unread"; kind: ListingKind; reason: string };
export type Lookup<T> = { status: "found"; item: T } | { status: "gone" } | Unread;
export const GONE = { status: "gone" } as const;
export const itemOf = <T>(lookup: Lookup<T>): T | undefined => (lookup.status === "found" ? lookup.item : undefined);

function reasonFor(kind: ListingKind, listing: Listing | undefined): string {
  const { noun, action } = LISTINGS[kind];
  if (listing?.status === "whole") return `The listing of ${noun} was not asked for it (${action}).`;
  return listing?.reason ?? `The ${noun} were not listed (${action}).`;
}

type Indexes = Record<string, Map<string | undefined, unknown[]>>;

/** An inventory, indexed. It never calls a thing gone unless a whole listing speaks for it. */
export class World {
  private readonly listings: Map<ListingKind, Map<string, Listing>>;
  private readonly indexes = new Map<Listing, Indexes>();
  private readonly asked = new Map<Listing, Set<string>>();

  constructor(readonly inventory: Inventory) {
    this.listings = new Map();
    for (const listing of inventory.listings)
      remembered(this.listings, listing.kind, () => new Map()).set(listing.region, listing);
  }

  listing<K extends ListingKind>(kind: K, region: string): Listing<K> | undefined {
    return this.listings.get(kind)?.get(LISTINGS[kind].global ? GLOBAL : region) as Listing<K> | undefined;
  }

  all<K extends ListingKind>(kind: K, region: string): Items[K][] {
    return this.listing(kind, region)?.items ?? [];
  }

  /** The items whose `keyOf` is `key`. `indexName` stands for `keyOf`, whose index is built once. */
  where<K extends ListingKind>(
    kind: K,
    region: string,
    indexName: string,
    keyOf: (item: Items[K]) => string | undefined,
    key: string,
  ): Items[K][] {
    const listing = this.listing(kind, region);
    if (!listing) return [];
    const indexes = remembered(this.indexes, listing, (): Indexes => ({}));
    indexes[indexName] ??= groupBy(listing.items, keyOf);
    return (indexes[indexName].get(key) ?? []) as Items[K][];
  }

  /** What can be said of an id that a listing lacks. */
  absence(kind: ListingKind, region: string, id?: string): typeof GONE | Unread {
    const listing = this.listing(kind, region);
    const speaksFor =
      !listing?.asked || id === undefined || remembered(this.asked, listing, () => new Set(listing.asked)).has(id);
    return listing?.status === "whole" && speaksFor
      ? GONE
      : { status: "unread", kind, reason: reasonFor(kind, listing) };
  }

  find<K extends ListingKind>(kind: K, region: string, id: string): Lookup<Items[K]> {
    const [item] = this.where(kind, region, "id", (candidate) => idOf(kind, candidate), id);
    return item ? { status: "found", item } : this.absence(kind, region, id);
  }

  template(
    region: string,
    { LaunchTemplateId, LaunchTemplateName = "" }: TemplateSpecification,
  ): Lookup<Items["templates"]> {
    if (LaunchTemplateId) return this.find("templates", region, LaunchTemplateId);
    const [item] = this.where(
      "templates",
      region,
      "name",
      (template) => template.LaunchTemplateName,
      LaunchTemplateName,
    );
    return item ? { status: "found", item } : this.absence("templates", region, LaunchTemplateName);
  }

  version(region: string, template: Items["templates"], version = "$Default"): Lookup<Items["templateVersions"]> {
    const number =
      version === "$Latest"
        ? template.LatestVersionNumber
        : version === "$Default"
          ? template.DefaultVersionNumber
          : Number(version);
    if (!(number <= template.LatestVersionNumber)) return GONE;
    const found = this.find("templateVersions", region, `${template.LaunchTemplateId}:${number}`);
    if (found.status !== "gone") return found;
    // The latest and the default version always exist, so a listing that lacks one is not whole for this template.
    const mustExist = [template.LatestVersionNumber, template.DefaultVersionNumber];
    const lacksOne = mustExist.some(
      (each) => this.find("templateVersions", region, `${template.LaunchTemplateId}:${each}`).status !== "found",
    );
    const isWhole = !lacksOne || (this.listing("templateVersions", region)?.asked && !mustExist.includes(number));
    return isWhole
      ? GONE
      : {
          status: "unread",
          kind: "templateVersions",
          reason: `The versions of ${template.LaunchTemplateName} were not all listed (${LISTINGS.templateVersions.action}).`,
        };
  }

  image(region: string, id: string): Lookup<Items["images"]> {
    if (!id.startsWith(IMAGE_ALIAS_PREFIX)) return this.find("images", region, id);
    const alias = this.find("imageAliases", region, id.slice(IMAGE_ALIAS_PREFIX.length));
    if (alias.status !== "found") return alias;
    return alias.item.ImageId ? this.find("images", region, alias.item.ImageId) : GONE;
  }

  /** The regions that were read in which something of this region can be. */
  regionsFor(region: string | undefined): string[] {
    return this.inventory.regions.filter((read) => !region || read === region || read === ANY_REGION);
  }

  gaps(): Gap[] {
    const instancesRead = this.inventory.listings.some(
      (listing) => listing.kind === "instances" && listing.status === "whole",
    );
    return this.inventory.listings
      .filter(
        ({ kind, status }) =>
          status !== "whole" && kind !== "groupInstances" && !(kind === "fleetInstances" && instancesRead),
      )
      .map((listing) => {
        const { kind, region, status } = listing;
        return {
          kind,
          region,
          status,
          action: LISTINGS[kind].action,
          reason: reasonFor(kind, listing),
          optional: LISTINGS[kind].optional === true,
        };
      });
  }
}
