import { unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import type { Access } from "./access";
import type { Connection } from "./collect";
import { describeFailure } from "./failures";
import { enabledRegionsOf } from "./probe";

/** How many regions each area had when this was written. */
const AREAS: Record<string, number> = {
  "af-south": 1,
  "ap-east": 2,
  "ap-northeast": 3,
  "ap-south": 2,
  "ap-southeast": 7,
  "ca-central": 1,
  "ca-west": 1,
  "cn-north": 1,
  "cn-northwest": 1,
  "eu-central": 2,
  "eu-north": 1,
  "eu-south": 2,
  "eu-west": 3,
  "eusc-de-east": 1,
  "il-central": 1,
  "me-central": 1,
  "me-south": 1,
  "mx-central": 1,
  "sa-east": 1,
  "us-east": 2,
  "us-west": 2,
  "us-gov-east": 1,
  "us-gov-west": 1,
};

function isKnown(region: string): boolean {
  const [, area = "", number] = /^(.*)-(\d+)$/.exec(region) ?? [];
  // Nothing is known of the isolated partitions, so they are taken as written.
  return area.includes("-iso") || (Number(number) >= 1 && Number(number) <= (AREAS[area] ?? 0));
}

/** Where to connect to ask which regions there are. */
export const regionsToStartIn = (known: string[]): string[] => (known.length > 0 ? known : ["us-east-1"]);

/** The known regions first, then the other enabled ones. If AWS does not name those, `whyNotAll` says why. */
export async function withEnabledRegions(
  { home }: Connection,
  known: string[],
): Promise<{ regions: string[]; whyNotAll?: string }> {
  const start = regionsToStartIn(known);
  try {
    return { regions: unique([...start, ...(await home.enabledRegions())]) };
  } catch (error) {
    return { regions: start, whyNotAll: describeFailure(error, "ec2:DescribeRegions").reason };
  }
}

/** AWS opens new regions, so one that is not known here is refused only if AWS does not name it either. */
export async function refuseUnknownRegions(regions: string[], access: Access): Promise<void> {
  const [first, ...others] = regions.filter((region) => !isKnown(region));
  if (!first) return;
  const enabled: string[] = await enabledRegionsOf(access, regions.find(isKnown) ?? first).catch(() => []);
  const stray = [first, ...others].find((region) => !enabled.includes(region));
  if (stray) throw new InputError(`There is no region ${stray}. Test access lists those that the account has.`);
}

/** For where AWS cannot be asked. */
export function refuseUnlistedRegions(regions: string[]): void {
  const stray = regions.find((region) => !isKnown(region));
  if (stray)
    throw new InputError(`fleetdiff knows no region ${stray}. If it is a new one, add it in the dashboard first.`);
}
