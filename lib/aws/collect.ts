import pLimit from "p-limit";
import { InputError } from "@/lib/base/errors";
import type { Wanted } from "@/lib/catalog/listing";
import { LISTINGS } from "@/lib/catalog/listings";
import { fleets } from "@/lib/catalog/listings/fleets";
import { groups } from "@/lib/catalog/listings/groups";
import { launchConfigurations } from "@/lib/catalog/listings/launch-configurations";
import { templates } from "@/lib/catalog/listings/templates";
import { SERVICES } from "@/lib/catalog/services";
import type { Demanded } from "@/lib/model/aws/inventory";
import { GLOBAL, type Inventory, type Listing } from "@/lib/model/aws/inventory";
import type { Patience } from "./access";
import { type Access, openSession, type Session } from "./access";
import { RegionApi } from "./calls";
import { BY_ORGANIZATION, describeFailure, TAGS_REFUSED } from "./failures";
import { askEarly, notYetAnswered, withAnswers, withDemanded } from "./on-demand";
import { longestOf, type Progress } from "./progress";
import { RegionCollector } from "./region-collector";

const REGIONS_AT_ONCE = 4;

const NOTHING_WANTED: Wanted = { hasResources: false, images: [], templateVersions: [] };
const ALWAYS_READ = LISTINGS.filter(({ use, read }) => use !== "on-demand" && read !== false);

/** A session, and who AWS says is calling. */
export interface Connection {
  session: Session;
  home: RegionApi;
  account: string;
  arn: string;
}

export interface CollectRequest {
  access: Access;
  /** If `access` has been used already, so that AWS is not asked again for a role or for who is calling. */
  connection?: Connection;
  regions: string[];
  /** Refuse to read any other account. */
  expectedAccount?: string;
  wanted?(region: string): Wanted;
  isAskedAbout?(groupName: string): boolean;
  /** What the launches in this much of the account need to have looked up. */
  demands?(inventory: Inventory): Demanded[];
  /** Given an inventory with no listing: what can be asked for before those are there, in view of the answers so far. */
  foresee?(nothing: Inventory): (read: Inventory) => Demanded[];
  /** What the last scan demanded is asked for at once. If nothing has changed, `demands` need not be worked out. */
  last?: { demanded: Demanded[]; isUnchanged(inventory: Inventory): boolean };
  onProgress?(progress: Progress): void;
}

async function whoAnswers(api: RegionApi, access: Access): Promise<{ account: string; arn: string }> {
  try {
    const { Account = "", Arn = "" } = await api.identity();
    return { account: Account, arn: Arn };
  } catch (error) {
    const { status, reason } = describeFailure(error, access.roleArn ? "sts:AssumeRole" : "sts:GetCallerIdentity");
    const hint = reason.startsWith(TAGS_REFUSED)
      ? ` These credentials carry session tags, as under EKS Pod Identity. Allow it in their own policy, and in the trust policy of ${access.roleArn}, as fleetdiff policy --format terraform does.`
      : status === "refused" && access.roleArn
        ? ` Check that ${access.roleArn} exists, trusts these credentials and expects this external id.`
        : "";
    throw new InputError(reason + hint);
  }
}

/** A region that is switched off also refuses to say who is calling, so the others get their turn. */
export async function connect(access: Access, regions: string[], patience?: Patience): Promise<Connection> {
  const [region, ...others] = regions;
  if (!region) throw new InputError("There is no region to read. Name one with --region, or set AWS_REGION.");
  const session = await openSession(access, region, patience);
  const home = new RegionApi(session(region));
  try {
    return { session, home, ...(await whoAnswers(home, access)) };
  } catch (error) {
    if (others.length > 0 && /not enabled/.test(String(error))) return connect(access, others, patience);
    throw error;
  }
}

const FLEET_LISTINGS = [groups, launchConfigurations, templates, fleets].map(({ kind }) => kind);

/** Control Tower denies whole regions. One call that is denied is a missing permission, and stays a gap. */
const isDeniedWhole = (listings: Listing[]): boolean =>
  listings.every(({ kind, reason }) => !FLEET_LISTINGS.includes(kind) || reason?.includes(BY_ORGANIZATION));

/** Uses the time in which AWS says who is calling, to load what every reading needs. */
async function getReady<Result>(work: () => Result): Promise<Result> {
  for (const service of [SERVICES.iam, SERVICES.autoScaling, SERVICES.ec2, SERVICES.balancing]) await service.load();
  return work();
}

/** Reads an account. A failure spoils only its own listing; not knowing which account answered spoils the whole. */
export async function collect(request: CollectRequest): Promise<Inventory> {
  const { access, regions, expectedAccount, last, demands, foresee, onProgress } = request;
  const now = new Date();
  const nothing: Inventory = { origin: "live", takenAt: now.toISOString(), regions, listings: [] };
  const [{ session, home, account }, foreseenIn] = await Promise.all([
    request.connection ?? connect(access, regions),
    foresee && getReady(() => foresee(nothing)),
  ]);
  if (expectedAccount && account !== expectedAccount)
    throw new InputError(
      `These credentials answer for account ${account}, not for ${expectedAccount}. Nothing was read.`,
    );

  const apis = new Map(regions.map((region) => [region, new RegionApi(session(region))]));
  const listings = { done: 0, total: 0 };
  for (const { isGlobal } of ALWAYS_READ) listings.total += isGlobal ? 1 : apis.size;
  const calls = { done: 0, total: 0 };
  function countDone(count: { done: number }): void {
    count.done++;
    onProgress?.({ listings, calls, wait: longestOf([...apis.values()].flatMap((api) => api.waits())) });
  }
  const collectorFor = (region: string, api: RegionApi): RegionCollector =>
    new RegionCollector(api, region, {
      now,
      wanted: (region !== GLOBAL && request.wanted?.(region)) || NOTHING_WANTED,
      isAskedAbout: request.isAskedAbout ?? (() => false),
      lasting: (kind) => last?.demanded.find((each) => each.kind === kind && each.region === region)?.lasting ?? [],
      counted(call) {
        calls.total++;
        return call.finally(() => countDone(calls));
      },
    });
  const readAll = (collector: RegionCollector, isGlobal: boolean): Promise<Listing[]> =>
    Promise.all(
      ALWAYS_READ.filter((listing) => Boolean(listing.isGlobal) === isGlobal).map((listing) =>
        collector.listing(listing).finally(() => countDone(listings)),
      ),
    );
  const collectors = new Map(Array.from(apis, ([region, api]) => [region, collectorFor(region, api)]));
  const globalCollector = collectorFor(GLOBAL, home);

  const everywhere = new Map([...collectors, [GLOBAL, globalCollector]]);
  const [foreseen, regional, shared] = await Promise.all([
    // These come first, since their answers raise further questions.
    foreseenIn ? askEarly({ ...nothing, account }, everywhere, foreseenIn) : [],
    pLimit(REGIONS_AT_ONCE).map(collectors.values(), (collector) => readAll(collector, false)),
    readAll(globalCollector, true),
  ]);
  const denied = regions.filter(
    (region, at) => isDeniedWhole(regional[at] ?? []) && !request.wanted?.(region).hasResources,
  );
  // With every region denied nothing was read, which must not pass for an empty account.
  const deniedRegions = denied.length < regions.length ? denied : [];
  const inventory: Inventory = {
    ...nothing,
    account,
    regions: regions.filter((region) => !deniedRegions.includes(region)),
    deniedRegions,
    listings: [...shared, ...regional.flat().filter(({ region }) => !deniedRegions.includes(region))],
  };
  for (const region of deniedRegions) everywhere.delete(region);
  const start = await withAnswers(inventory, everywhere, notYetAnswered(inventory, last?.demanded ?? foreseen));
  return !demands || last?.isUnchanged(start) ? start : withDemanded(inventory, start, everywhere, demands);
}
