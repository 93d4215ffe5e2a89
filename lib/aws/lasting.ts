// Answers that one scan leaves for the next, because another listing can prove that they still hold.

import type { Attributes } from "@/lib/base/values";
import type { ListingDefinition } from "@/lib/catalog/listing";
import { listingNamed } from "@/lib/catalog/listings";
import type { Demanded, Inventory, Lasting } from "@/lib/model/aws/inventory";

type Proof = NonNullable<ListingDefinition["lastsBy"]>;

const marksIn = ({ listing, markOf }: Proof, items: Attributes[]): Map<string | undefined, string | undefined> =>
  new Map(items.map((item) => [listingNamed(listing.kind).id(item), markOf(item)]));

/** Its demands, each with the answers that can last. A call that failed has left no item, and so leaves none. */
export function demandedWithLasting({ listings, demanded = [] }: Inventory): Demanded[] {
  return demanded.map((demand) => {
    const { lastsBy, id: idOf } = listingNamed(demand.kind);
    if (!lastsBy) return demand;
    const itemsOf = (kind: string): Attributes[] =>
      listings.find((each) => each.kind === kind && each.region === demand.region)?.items ?? [];
    const marks = marksIn(lastsBy, itemsOf(lastsBy.listing.kind));
    const lasting = itemsOf(demand.kind).flatMap((item) => {
      const mark = marks.get(idOf(item));
      return mark ? { mark, item } : [];
    });
    return { ...demand, lasting };
  });
}

/** Of the last scan's answers, those that hold by what the other listing says `now`. By id. */
export function stillHolding(
  { lastsBy, id: idOf }: ListingDefinition,
  lasting: Lasting[],
  now: Attributes[],
): Map<string | undefined, Attributes> {
  const marks = lastsBy && marksIn(lastsBy, now);
  return new Map(
    lasting.filter(({ mark, item }) => marks?.get(idOf(item)) === mark).map(({ item }) => [idOf(item), item]),
  );
}
