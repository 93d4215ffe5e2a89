// From an answer of AWS, live or saved, to items that have passed their listing's schema.

import { InputError } from "@/lib/base/errors";
import type { Attributes, Json } from "@/lib/base/values";
import { dig, isRecord, listOf, recordOf, textOf } from "@/lib/base/values";
import type { ListingKind } from "@/lib/model/aws/lookups";
import type { ListingDefinition } from "./listing";

export function holdsListing({ key, isSingle, isOwnAnswer }: ListingDefinition, response: Attributes): boolean {
  const hasKey = isSingle ? response[key] !== undefined && !Array.isArray(response[key]) : Array.isArray(response[key]);
  return hasKey && (isOwnAnswer?.(response) ?? true);
}

/** Some calls list only names. */
const entryOf = (listed: Json): Attributes => (typeof listed === "string" ? { Name: listed } : recordOf(listed));

export function checkItems({ schema, noun }: ListingDefinition, items: Json[]): void {
  for (const item of items) {
    const issue = schema.safeParse(item).error?.issues[0];
    if (!issue) continue;
    const field = String(issue.path.findLast((step) => typeof step === "string") ?? "an entry");
    const value = dig(item, ...(issue.path as (string | number)[]));
    throw new InputError(
      value === undefined || value === null
        ? `Its ${noun} have no ${field}. Save the call's whole output, without --query.`
        : `In its ${noun}, ${field} is not of the type that AWS gives it.`,
    );
  }
}

export function itemsIn(listing: ListingDefinition, response: Attributes): Attributes[] {
  const held = response[listing.key] ?? undefined;
  if (held === undefined) return [];
  const entries: Attributes[] = listing.isSingle ? [isRecord(held) ? held : response] : listOf(held).map(entryOf);
  const items: Attributes[] = [];
  for (const entry of entries) {
    const kept = listing.keep?.(entry, response) ?? entry;
    if (Array.isArray(kept)) for (const item of kept) items.push(item);
    else items.push(kept);
  }
  checkItems(listing, items);
  return items;
}

/** Pages can overlap, and so can saved files. */
export const withoutRepeats = <Item>(listing: ListingKind<Item>, items: Item[]): Item[] => [
  ...new Map(items.map((item) => [listing.id(item), item])).values(),
];

export const continuationOf = (response: Attributes): string | undefined =>
  textOf(
    response.NextToken ??
      response.nextToken ??
      response.NextMarker ??
      (response.IsTruncated ? response.Marker : undefined),
  );
