import { byText } from "@/lib/base/collections";
import { type Keyer, keyDigests, sha256 } from "@/lib/base/digests";
import { plainText } from "@/lib/base/search";
import { isRecord } from "@/lib/base/values";
import { type Inventory, idOf, LISTINGS, type Listing, type ListingKind } from "@/lib/model/aws/inventory";
import type { Blob, PreparedSnapshot, StoredSnapshot } from "@/lib/model/installation/records";

/** A listing without its bulk. `asked` and `items` name blobs; without `items`, they are resource versions. */
type Header = Pick<Listing, "kind" | "region" | "status" | "reason"> & { asked?: string; items?: string };

const HOLDS_USER_DATA = new Set<ListingKind>(["launchConfigurations", "templateVersions", "fleets"]);
const nameOf = ({ kind, region }: Pick<Listing, "kind" | "region">): string => `${kind} ${region}`;
export const blobOf = (data: string): Blob => ({ digest: sha256(data).slice(0, 32), data });

/** AWS returns tags in no fixed order, and a new order is no new version. */
function steady(item: unknown): unknown {
  if (!isRecord(item) || !Array.isArray(item.Tags)) return item;
  return { ...item, Tags: [...item.Tags].sort((a, b) => byText(JSON.stringify(a), JSON.stringify(b))) };
}

export const withKeyedDigests = (inventory: Inventory, keyer: Keyer): Inventory => ({
  ...inventory,
  listings: inventory.listings.map((listing) =>
    HOLDS_USER_DATA.has(listing.kind) ? { ...listing, items: keyDigests(listing.items, keyer) } : listing,
  ),
});

export function prepareSnapshot(inventory: Inventory, keyer: Keyer, now: Date): PreparedSnapshot {
  const blobs = new Map<string, Blob>();
  const versions: PreparedSnapshot["versions"] = [];
  const stash = (value: unknown): string => {
    const blob = blobOf(JSON.stringify(value));
    blobs.set(blob.digest, blob);
    return blob.digest;
  };
  const headers = withKeyedDigests(inventory, keyer).listings.map(({ items, asked, ...header }): Header => {
    const listing = nameOf(header);
    const asVersions = header.status === "whole" && !LISTINGS[header.kind].churns;
    if (asVersions)
      for (const [id, item] of new Map(items.map((each) => [idOf(header.kind, each), each]))) {
        const data = JSON.stringify(steady(item));
        versions.push({ listing, itemId: plainText(id), data, digest: blobOf(listing + data).digest });
      }
    return {
      ...header,
      asked: asked && stash(asked),
      items: asVersions
        ? undefined
        : stash([...items].sort((a, b) => byText(idOf(header.kind, a), idOf(header.kind, b)))),
    };
  });
  const header = stash(headers.sort((a, b) => byText(nameOf(a), nameOf(b))));
  const partial = inventory.listings.filter(({ status }) => status !== "whole");
  return {
    account: inventory.account,
    takenAt: inventory.takenAt ?? now.toISOString(),
    origin: inventory.origin,
    regions: inventory.regions,
    deniedRegions: inventory.deniedRegions ?? [],
    whole: partial.every(
      ({ kind, status }) => LISTINGS[kind].optional || (kind === "imageAliases" && status === "absent"),
    ),
    header,
    versions,
    blobs: [...blobs.values()],
    partial: partial.map(nameOf),
  };
}

export function inventoryOf({ account, origin, takenAt, regions, header, blobs, items }: StoredSnapshot): Inventory {
  const texts = new Map([
    ...blobs.map(({ digest, data }) => [digest, data] as const),
    ...items.map(({ listing, data }) => [listing, data] as const),
  ]);
  const blob = <T>(digest: string): T => {
    const text = texts.get(digest);
    // An empty listing in its place would make everything in it look deleted.
    if (text === undefined) throw new Error(`The stored snapshot lacks its part ${digest}.`);
    return JSON.parse(text) as T;
  };
  const listings = blob<Header[]>(header).map(
    ({ asked, items: own, ...listing }): Listing => ({
      ...listing,
      asked: asked ? blob<string[]>(asked) : undefined,
      items: own ? blob<Listing["items"]>(own) : JSON.parse(texts.get(nameOf(listing)) ?? "[]"),
    }),
  );
  // The time of an import says nothing about when the CLI ran.
  return { account, origin, takenAt: origin === "live" ? takenAt : undefined, regions, listings };
}
