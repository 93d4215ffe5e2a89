import pLimit from "p-limit";
import type { Access } from "@/lib/aws/access";
import { describeFailure } from "@/lib/aws/failures";
import { enabledRegionsOf } from "@/lib/aws/probe";
import { nextRuns } from "@/lib/base/schedule";
import { plainText } from "@/lib/base/search";
import { accountIds, createAccount } from "@/lib/store/accounts/accounts";
import type { Store } from "@/lib/store/store";

export interface OrganizationImport extends Access {
  region: string;
  memberRole: string;
  regions: string[];
  cron?: string;
  timeZone: string;
}

export interface ImportedAccount {
  id: string;
  name: string;
  status: "added" | "known" | "failed";
  reason?: string;
}

/** Adds the active accounts that are not set up yet. One that cannot be reached is named, and stops no other. */
export async function importOrganization(
  store: Store,
  { region, memberRole, regions, cron, timeZone, ...access }: OrganizationImport,
): Promise<{ accounts: ImportedAccount[] }> {
  if (cron) nextRuns(cron, timeZone, new Date(), 1);
  const { caller, partition, members } = await (await import("@/lib/aws/organization")).listOrganization(
    access,
    region,
  );
  const known = new Set(await accountIds(store));
  const accounts = await pLimit(8).map(members, async ({ id, name }): Promise<ImportedAccount> => {
    if (known.has(id)) return { id, name, status: "known" };
    const own = id === caller ? access : { ...access, roleArn: `arn:${partition}:iam::${id}:role/${memberRole}` };
    const found =
      regions.length > 0
        ? regions
        : await enabledRegionsOf(own, region).catch(
            (error: unknown) => describeFailure(error, "sts:AssumeRole or ec2:DescribeRegions").reason,
          );
    if (typeof found === "string") return { id, name, status: "failed", reason: found };
    await createAccount(store, id, {
      ...own,
      name: plainText(name, 200),
      mode: "live",
      regions: found,
      cron,
      timeZone,
    });
    return { id, name, status: "added" };
  });
  return { accounts };
}
