import type { Counts } from "@/lib/model/findings/finding";
import { STORED } from "@/lib/model/installation/documents";
import type { Store } from "../store";

export interface Measures {
  accounts: { id: string; counts: Counts; wholeSnapshotAt: Date | null; failures: number }[];
  scansWaiting: number;
  deliveriesFailing: number;
}

export async function measure({ db }: Store): Promise<Measures> {
  const accounts = await db.account.findMany({
    where: { removedAt: null, mode: { not: "sample" } },
    select: { id: true, counts: true, wholeSnapshotAt: true, failures: true },
  });
  return {
    accounts: accounts.map((account) => ({ ...account, counts: STORED.counts(account.counts) })),
    scansWaiting: await db.scan.count({ where: { activeFor: { not: null }, status: "queued" } }),
    deliveriesFailing: await db.delivery.count({ where: { error: { not: null } } }),
  };
}

export async function ping({ db }: Store): Promise<void> {
  await db.$queryRaw`SELECT 1`;
}
