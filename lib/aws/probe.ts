import pLimit from "p-limit";
import { LISTINGS } from "@/lib/model/aws/inventory";
import { type Access, defaultRegion, openSession } from "./access";
import { type CalledKind, type RegionApi, regionApi } from "./calls";
import { connect } from "./collect";
import { filter } from "./collect-region";
import { describeFailure, errorCode } from "./failures";

export interface AccessTest {
  account: string;
  arn: string;
  enabledRegions: string[];
  calls: { action: string; region: string; status: "allowed" | "refused" | "failed"; reason?: string }[];
}

/** The least that AWS accepts. An answer that the id does not exist still proves the permission. */
const PROBES: Partial<Record<CalledKind, object>> = {
  templateVersions: { Versions: ["$Latest"] },
  images: { Filters: [filter("image-id", "ami-00000000000000000")] },
  imageAliases: { Names: ["/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"] },
  activities: { MaxRecords: 1 },
  instances: { MaxResults: 5 },
  fleetHistory: { SpotFleetRequestId: "sfr-00000000-0000-0000-0000-000000000000", StartTime: new Date(0) },
};

async function attempt(
  action: string,
  region: string,
  call: () => Promise<unknown>,
): Promise<AccessTest["calls"][number]> {
  try {
    await call();
  } catch (error) {
    if (!/NotFound/.test(errorCode(error))) return { action, region, ...describeFailure(error, action) };
  }
  return { action, region, status: "allowed" };
}

const probeListings = (api: RegionApi, region: string, withGlobal: boolean): Promise<AccessTest["calls"][number]>[] =>
  (Object.keys(api.calls) as CalledKind[])
    .filter((kind) => withGlobal || !LISTINGS[kind].global)
    .map((kind) => attempt(LISTINGS[kind].action, region, () => api.calls[kind](PROBES[kind] ?? {}, undefined)));

/** Makes each call of a scan once, to show who answers and what is refused. */
export async function testAccess(access: Access, asked: string[]): Promise<AccessTest> {
  const regions = asked.length > 0 ? asked : [(await defaultRegion(access.profile)) ?? "us-east-1"];
  const { session, home, account, arn } = await connect(access, regions);
  const { CloudTrailClient, LookupEventsCommand } = await import("./sdk/cloudtrail");
  let enabledRegions: string[] = [];
  const calls = await pLimit(4).map(regions, (region, at) => {
    const config = { ...session(region), maxAttempts: 2 };
    const findRegions = async (): Promise<void> => {
      enabledRegions = await home.enabledRegions();
    };
    return Promise.all([
      ...probeListings(regionApi(config), region, at === 0),
      attempt("cloudtrail:LookupEvents", region, () =>
        new CloudTrailClient(config).send(new LookupEventsCommand({ MaxResults: 1 })),
      ),
      ...(at === 0 ? [attempt("ec2:DescribeRegions", region, findRegions)] : []),
    ]);
  });
  return { account, arn, enabledRegions, calls: calls.flat() };
}

export const enabledRegionsOf = async (access: Access, homeRegion: string): Promise<string[]> =>
  regionApi((await openSession(access, homeRegion))(homeRegion)).enabledRegions();
