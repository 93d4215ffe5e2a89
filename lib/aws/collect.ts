import pLimit from "p-limit";
import { InputError } from "@/lib/base/errors";
import type { ListingKind } from "@/lib/model/aws/inventory";
import { GLOBAL, type Inventory, type Items, type Listing, type Wanted } from "@/lib/model/aws/inventory";
import { type Access, openSession, type Session } from "./access";
import { type RegionApi, regionApi } from "./calls";
import { collectGroupChain, collectRegion, lister } from "./collect-region";
import { BY_ORGANIZATION, describeFailure } from "./failures";

const REGIONS_AT_ONCE = 4;
const LISTINGS_PER_REGION = 18;

export interface CollectRequest {
  access: Access;
  regions: string[];
  /** Refuse to read any other account. */
  expectedAccount?: string;
  wanted?(region: string): Wanted;
  remembered?(region: string): Items["templateVersions"][];
  /** Read only this group and its chain. */
  group?: string;
  onProgress?(done: number, total: number): void;
}

async function whoAnswers(api: RegionApi, access: Access): Promise<{ account: string; arn: string }> {
  try {
    const { Account = "", Arn = "" } = await api.identity();
    return { account: Account, arn: Arn };
  } catch (error) {
    const { status, reason } = describeFailure(error, access.roleArn ? "sts:AssumeRole" : "sts:GetCallerIdentity");
    const hint =
      status === "refused" && access.roleArn
        ? ` Check that ${access.roleArn} exists, trusts these credentials and expects this external id.`
        : "";
    throw new InputError(reason + hint);
  }
}

/** A region that is switched off also refuses to say who is calling, so the others get their turn. */
export async function connect(
  access: Access,
  regions: string[],
): Promise<{ session: Session; home: RegionApi; account: string; arn: string }> {
  const [region, ...others] = regions;
  if (!region) throw new InputError("There is no region to read. Name one with --region, or set AWS_REGION.");
  const session = await openSession(access, region);
  const home = regionApi(session(region));
  try {
    return { session, home, ...(await whoAnswers(home, access)) };
  } catch (error) {
    if (others.length > 0 && /not enabled/.test(String(error))) return connect(access, others);
    throw error;
  }
}

const FLEET_LISTINGS: ListingKind[] = ["groups", "launchConfigurations", "templates", "fleets"];

/** Control Tower denies whole regions. One call that is denied is a missing permission, and stays a gap. */
const isDeniedWhole = (listings: Listing[]): boolean =>
  listings.every(({ kind, reason }) => !FLEET_LISTINGS.includes(kind) || reason?.includes(BY_ORGANIZATION));

/** Reads an account. A failure spoils only its own listing; not knowing which account answered spoils the whole. */
export async function collect(request: CollectRequest): Promise<Inventory> {
  const { access, regions, expectedAccount, group } = request;
  const now = new Date();
  const { session, home, account } = await connect(access, regions);
  if (expectedAccount && account !== expectedAccount)
    throw new InputError(
      `These credentials answer for account ${account}, not for ${expectedAccount}. Nothing was read.`,
    );

  let done = 0;
  const onListing = (): void => request.onProgress?.(++done, regions.length * LISTINGS_PER_REGION + 2);
  const global = lister({ api: home, region: GLOBAL, onListing });
  const readRegion = (region: string): Promise<Listing[]> => {
    const own = {
      api: regionApi(session(region)),
      region,
      now,
      onListing,
      wanted: request.wanted?.(region) ?? { hasResources: false, images: [], templateVersions: [] },
      remembered: request.remembered?.(region) ?? [],
    };
    return group ? collectGroupChain(own, group) : collectRegion(own);
  };
  const [regional, ...shared] = await Promise.all([
    pLimit(REGIONS_AT_ONCE).map(regions, readRegion),
    global.list("profiles"),
    global.list("roles"),
  ]);
  const denied = regions.filter(
    (region, at) => isDeniedWhole(regional[at] ?? []) && !request.wanted?.(region).hasResources,
  );
  // With every region denied nothing was read, which must not pass for an empty account.
  const deniedRegions = denied.length < regions.length ? denied : [];
  return {
    account,
    origin: "live",
    takenAt: now.toISOString(),
    regions: regions.filter((region) => !deniedRegions.includes(region)),
    deniedRegions,
    listings: [...shared, ...regional.flat().filter(({ region }) => !deniedRegions.includes(region))],
  };
}
