import type { MessagePort } from "node:worker_threads";
import type { Access } from "@/lib/aws/access";
import { demandedWithLasting } from "@/lib/aws/lasting";
import { remembered } from "@/lib/base/collections";
import { keyDigests, keyerFor } from "@/lib/base/digests";
import { unsealed } from "@/lib/base/sealing";
import { inItsTurn } from "@/lib/base/turns";
import { DAILY_KINDS, listingNamed } from "@/lib/catalog/listings";
import { demandsOfDailyScan, demandsOfEveryScan } from "@/lib/engine/housekeeping/demands";
import { unclaimedIn } from "@/lib/engine/owners";
import { RELEASE } from "@/lib/engine/release";
import { workspacesOf } from "@/lib/inputs/stored-states";
import type { Inventory } from "@/lib/model/aws/inventory";
import { STORED } from "@/lib/model/installation/documents";
import type { AccountInputs, LastScan, Repeated, Scanned } from "@/lib/model/installation/records";
import { digestOfReading } from "@/lib/watch/snapshot-format";
import { readLive } from "./read-live";
import { concealedReading } from "./secrets";

export interface ScanRequest {
  inputs: AccountInputs;
  access: Access;
  regions: string[];
  last?: LastScan;
  /** Also read what only tells what is unused. */
  withHousekeeping: boolean;
  /** Takes the share that is done. */
  progress: MessagePort;
}

const PROGRESS_EVERY_MS = 250;

const isDaily = ({ kind }: { kind: string }): boolean => DAILY_KINDS.includes(kind);

/** What lasts from the last scan is keyed already. Keyed too, an answer that was just read is stored and digested alike. */
function withLastingKeyed({ digestKey }: AccountInputs, read: Inventory): Inventory {
  const listings = read.listings.map((listing) =>
    listingNamed(listing.kind).lastsBy
      ? { ...listing, items: keyDigests(listing.items, keyerFor(digestKey)) }
      : listing,
  );
  return { ...read, listings };
}

/**
 * A state's version and a plan's id stand for their contents. It is keyed, since it covers digests of user data. The
 * daily listings come last, so that a scan without them can be told to repeat one with them.
 */
function digestOfScan({ scope, types, sources, producers, digestKey }: AccountInputs, read: Inventory): string {
  const states = sources.map(({ data: _data, plan, ...source }) => [source, plan?.id]);
  const usual = digestOfReading({ ...read, listings: read.listings.filter((each) => !isDaily(each)) });
  const daily = read.listings.filter(isDaily);
  const parts = [JSON.stringify([RELEASE, scope, types, states, producers, usual])];
  if (daily.length > 0) parts.push(digestOfReading({ ...read, listings: daily }));
  return parts.map(keyerFor(digestKey)).join(" ");
}

/** Reads an account. It is skipped if all its inputs are as they were, and is otherwise stored and evaluated whole. */
export async function scan(request: ScanRequest): Promise<Scanned | Repeated> {
  const { inputs, access, regions, last, withHousekeeping, progress } = request;
  const workspaces = workspacesOf(inputs);
  let isSkipped = false;
  let toldAt = Date.now();
  let unclaimed: string[] = [];
  /** By its listings: a reading that needed no further call is digested once. */
  const digests = new Map<unknown, string>();
  const digestOf = (read: Inventory): string =>
    remembered(digests, read.listings, () => digestOfScan(inputs, withLastingKeyed(inputs, read)));
  function isUnchanged(read: Inventory): boolean {
    const isSettled = Date.parse(read.takenAt ?? "") < Number(last?.settledUntil);
    const isAskedFor = !withHousekeeping || read.listings.some(isDaily);
    isSkipped = isSettled && isAskedFor && Boolean(last?.digest.startsWith(digestOf(read)));
    return isSkipped;
  }

  const demanded = last && STORED.demanded(unsealed(last.demanded, inputs.digestKey));
  const inventory = await readLive({
    access,
    regions,
    workspaces,
    expectedAccount: inputs.account,
    // Readiness covers every group and fleet, in a state or not.
    scope: "account",
    types: inputs.types,
    last: demanded && { demanded: demanded.filter((each) => withHousekeeping || !isDaily(each)), isUnchanged },
    moreDemands: withHousekeeping ? demandsOfDailyScan : demandsOfEveryScan,
    onEstate(estate) {
      if (inputs.scope === "account") unclaimed = unclaimedIn(estate).map(({ key }) => key);
    },
    // The listings are the first half. The calls that they lead to can take far longer, or no time.
    onProgress({ listings, calls }) {
      const isListed = listings.done === listings.total;
      const share = (listings.done / listings.total + (isListed ? calls.done / calls.total : 0)) / 2;
      // Each message wakes the main thread, and most scans are over before anyone could look.
      if (Date.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = Date.now();
      progress.postMessage(share);
    },
  });
  if (isSkipped) return { repeatedAt: inventory.takenAt ?? "" };

  return inItsTurn(() => {
    const read = withLastingKeyed(inputs, inventory);
    return {
      ...concealedReading(inputs, { ...read, demanded: demandedWithLasting(read) }),
      digest: digestOf(inventory),
      unclaimed,
    };
  });
}
