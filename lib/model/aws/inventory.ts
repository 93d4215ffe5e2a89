import { sha256 } from "@/lib/base/digests";
import type { Attributes } from "@/lib/base/values";
import { listed } from "@/lib/base/words";

export const GLOBAL = "global";
/** The region of saved listings that name none. It matches any state's. */
export const ANY_REGION = "";

export const LISTING_STATUSES = ["whole", "absent", "truncated", "refused", "failed"] as const;
export type ListingStatus = (typeof LISTING_STATUSES)[number];

/** What one kind of call gave in one region: AWS's own shapes, less their secrets and what no rule reads. */
export interface Listing<Item = Attributes> {
  kind: string;
  region: string;
  status: ListingStatus;
  reason?: string;
  /** For a listing by id: the ids that it speaks for. */
  asked?: string[];
  /** Set when it was kept from an earlier upload of its region. */
  importedAt?: string;
  items: Item[];
}

/** Of one version of a listing's item, given as JSON. */
export const versionDigestOf = ({ kind, region }: Pick<Listing, "kind" | "region">, json: string): string =>
  sha256(`${kind} ${region}${json}`).slice(0, 32);

/** An answer that holds for as long as another listing gives the same mark for its id. */
export interface Lasting {
  mark: string;
  item: Attributes;
}

/** The ids that one listing was asked for on demand, whether it answered or not. */
export interface Demanded {
  kind: string;
  region: string;
  ids: string[];
  /** Only in what a scan leaves for the next. */
  lasting?: Lasting[];
}

/** The aliases of another account, in a region where a plan changes its keys. */
export interface ForeignAliases {
  account: string;
  region: string;
  /** The key of each, by name. Absent if they were not read. */
  targets?: Record<string, string | undefined>;
}

export interface Inventory {
  account?: string;
  origin: "live" | "imported";
  /** When the reading began. Saved CLI output does not say. */
  takenAt?: string;
  regions: string[];
  /** Left out, because the organization denies them and no state has resources there. */
  deniedRegions?: string[];
  /** Set when every enabled region was to be read, and AWS did not say which those are. */
  whyNotAllRegions?: string;
  /** The enabled regions that the question needs, and `--region` left out. */
  otherRegions?: string[];
  listings: Listing[];
  demanded?: Demanded[];
}

export const deniedRegionsNote = (regions: string[]): string[] =>
  regions.length === 0
    ? []
    : [
        `Left out: ${listed(regions, 40)}. A service control policy denies access there, and no state has resources there.`,
      ];
