import { type Attributes, textOf } from "@/lib/base/values";
import { LISTINGS, type Listing, type ListingKind } from "@/lib/model/aws/inventory";
import type { CalledKind, RegionApi } from "./calls";
import { describeFailure, errorCode } from "./failures";
import { itemsIn } from "./responses";
import { withoutRepeats } from "./saved";

const MOST_PAGES = 5_000;

export interface Pages {
  responses: Attributes[];
  failure?: Pick<Listing, "status" | "reason"> & { code?: string };
}

/** Only a missing token ends a listing: short and empty pages can carry one. A failure keeps what came before it. */
export async function readPages(
  api: RegionApi,
  kind: CalledKind,
  input: object = {},
  mostPages = MOST_PAGES,
): Promise<Pages> {
  const { action } = LISTINGS[kind];
  const responses: Attributes[] = [];
  const tokens = new Set<string>();
  let token: string | undefined;
  try {
    do {
      if (responses.length === mostPages)
        return {
          responses,
          failure: {
            status: "truncated",
            reason: `${action} has more than ${mostPages} pages; only the first were read.`,
          },
        };
      // Through JSON, so that dates are text, as in what the CLI prints.
      const response: Attributes = JSON.parse(JSON.stringify(await api.calls[kind](input, token)));
      responses.push(response);
      token = textOf(response.NextToken ?? response.NextMarker ?? (response.IsTruncated ? response.Marker : undefined));
      if (token && tokens.has(token))
        return { responses, failure: { status: "failed", reason: `${action} repeated a page.` } };
      if (token) tokens.add(token);
    } while (token);
    return { responses };
  } catch (error) {
    return { responses, failure: { ...describeFailure(error, action), code: errorCode(error) } };
  }
}

export function listingOf<K extends ListingKind>(
  kind: K,
  region: string,
  calls: Pages[],
  asked?: string[],
): Listing<K> {
  const { status = "whole", reason } = calls.find((call) => call.failure)?.failure ?? {};
  const items = calls.flatMap((call) => call.responses.flatMap((response) => itemsIn(kind, response)));
  return withoutRepeats({ kind, region, status, reason, asked: asked && [...asked].sort(), items }) as Listing<K>;
}
