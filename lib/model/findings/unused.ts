// What an account owns, and no launch and no instance is known to need.

import { byText } from "@/lib/base/collections";
import { SNAPSHOT, TEMPLATE_VERSION } from "./spellings";

/** By the word that flags and filters take. */
export const UNUSED_NOUNS = {
  image: "image",
  snapshot: SNAPSHOT,
  template: "launch template",
  version: TEMPLATE_VERSION,
  configuration: "launch configuration",
  "key-pair": "key pair",
  profile: "instance profile",
} as const;
export type UnusedKind = keyof typeof UNUSED_NOUNS;
export const UNUSED_KINDS = Object.keys(UNUSED_NOUNS) as UnusedKind[];

export interface UnusedItem {
  /** `unknown`: nothing was seen to need it, and that is no proof. */
  status: "unused" | "unknown";
  noun: (typeof UNUSED_NOUNS)[UnusedKind];
  /** What the call that deletes it takes. A template's version is `lt-…:3`. */
  id: string;
  name?: string;
  account?: string;
  region: string;
  createdAt?: string;
  lastLaunchedAt?: string;
  /** Of the volumes that it restores. AWS stores, and bills, only the blocks that were written. */
  sizeGiB?: number;
  /** Of a snapshot: the images that must be deregistered first. */
  images?: string[];
  /** Why it cannot be called unused. */
  doubts: string[];
}

export interface UnusedReport {
  version: 1;
  generatedAt: string;
  covered: string;
  /** On a server: the earliest time at which one of the accounts was asked for what it reads once a day. */
  readAt?: string;
  counts: Record<UnusedItem["status"], number>;
  /** Of the unused snapshots, which are all that an image takes up. */
  unusedGiB: number;
  /** Why there may be more than these. */
  blindSpots: string[];
  items: UnusedItem[];
}

export type Leftovers = Pick<UnusedReport, "items" | "blindSpots">;

const DAY_MS = 86_400_000;

export const daysSince = (time: string, now: Date | string): number =>
  Math.max(0, Math.floor((Number(new Date(now)) - Date.parse(time)) / DAY_MS));

export interface UnusedFilter {
  kind?: UnusedKind;
  status?: UnusedItem["status"];
  olderThan?: number;
  q?: string;
}

function matches(item: UnusedItem, { kind, status, olderThan, q = "" }: UnusedFilter, now: Date): boolean {
  if (kind && item.noun !== UNUSED_NOUNS[kind]) return false;
  if (status && item.status !== status) return false;
  // What has no known age is not known to be old.
  if (olderThan && !(item.createdAt && daysSince(item.createdAt, now) >= olderThan)) return false;
  const text = [item.id, item.name, item.region, ...(item.images ?? [])].join(" ").toLowerCase();
  return q
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

const NOT_LOOKED_AT = "Programs that launch by themselves, such as Karpenter, Image Builder or a script, are not seen.";

/** `where` names the accounts and regions. The unused come first, then by kind, the oldest first. */
export function unusedReport(found: Leftovers, where: string, filter: UnusedFilter, now: Date): UnusedReport {
  const nouns = Object.values(UNUSED_NOUNS);
  const items = found.items
    .filter((item) => matches(item, filter, now))
    .sort(
      (a, b) =>
        Number(a.status === "unknown") - Number(b.status === "unknown") ||
        nouns.indexOf(a.noun) - nouns.indexOf(b.noun) ||
        byText(a.createdAt ?? "unknown", b.createdAt ?? "unknown") ||
        byText(a.id, b.id),
    );
  const unused = items.filter(({ status }) => status === "unused");
  const only = [
    filter.kind && `${UNUSED_NOUNS[filter.kind]}s`,
    filter.status && `the status ${filter.status}`,
    filter.olderThan && `what is at least ${filter.olderThan} days old`,
    filter.q && `the text ${filter.q}`,
  ].filter(Boolean);
  return {
    version: 1,
    generatedAt: now.toISOString(),
    covered: `Looked at ${where}${only.length > 0 ? `, only for ${only.join(", ")}` : ""}. ${NOT_LOOKED_AT}`,
    counts: { unused: unused.length, unknown: items.length - unused.length },
    unusedGiB: unused.reduce((sum, { noun, sizeGiB = 0 }) => sum + (noun === SNAPSHOT ? sizeGiB : 0), 0),
    blindSpots: found.blindSpots,
    items,
  };
}

export function unusedHeadline({ counts, unusedGiB }: Pick<UnusedReport, "counts" | "unusedGiB">): string {
  const number = (count: number): string => count.toLocaleString("en-US");
  const size = unusedGiB > 0 ? `, with snapshots of ${number(unusedGiB)} GiB` : "";
  return `${number(counts.unused)} unused${size}.${counts.unknown > 0 ? ` Cannot tell for ${number(counts.unknown)}.` : ""}`;
}
