// Whether each group's and fleet's next instance will launch, and what would stop it.

import { pick, unique } from "@/lib/base/collections";
import { clusters, nodeGroupNames } from "@/lib/catalog/listings/node-groups";
import { LAUNCHER_TYPES } from "@/lib/catalog/types";
import type { ReadinessEntry, ReadinessReport } from "@/lib/model/findings/report";
import type { Launcher, Usage } from "@/lib/model/findings/usage";
import { spellingsOf, usageOf } from "@/lib/model/findings/usage";
import type { Readiness } from "@/lib/model/findings/views";
import { READINESS_STATUSES } from "@/lib/model/findings/views";
import { STORED } from "@/lib/model/installation/documents";
import { requireAccount } from "../accounts/accounts";
import type { Tx } from "../database/database";
import type { Prisma } from "../generated/client";
import type { Page, Store } from "../store";
import { DAY_MS, literally, paged } from "../store";
import { BATCH } from "./snapshots";

export interface ReadinessFilter {
  account?: string;
  status?: Readiness["status"];
  q?: string;
  page?: number;
}

const SELECTED = { accountId: true, view: true, account: { select: { name: true, snapshotAt: true } } } as const;
const LAUNCHERS = { readiness: { not: null }, account: { removedAt: null } };

const whereReadiness = ({ account, status, q }: ReadinessFilter): Prisma.ResourceWhereInput => ({
  ...LAUNCHERS,
  ...(status && { readiness: status }),
  accountId: account,
  search: q ? { contains: literally(q.toLowerCase()) } : undefined,
});

async function countByStatus(db: Tx, filter: ReadinessFilter): Promise<Record<Readiness["status"], number>> {
  const groups = await db.resource.groupBy({ by: ["readiness"], where: whereReadiness(filter), _count: true });
  const count = (status: string): number => groups.find(({ readiness }) => readiness === status)?._count ?? 0;
  return { blocked: count("blocked"), "at-risk": count("at-risk"), unproven: count("unproven"), ready: count("ready") };
}

function entryOf({
  accountId,
  account,
  view,
}: Prisma.ResourceGetPayload<{ select: typeof SELECTED }>): ReadinessEntry[] {
  const { readiness, ...resource } = STORED.view(view);
  const place = { account: accountId, accountName: account.name, checkedAt: account.snapshotAt?.toISOString() };
  return readiness
    ? [
        {
          ...place,
          ...pick(resource, "key", "type", "name", "region", "address"),
          ...pick(readiness, "status", "checks"),
        },
      ]
    : [];
}

/** Worst first. */
async function entriesIn(
  db: Tx,
  filter: ReadinessFilter,
  window: { skip: number; take: number },
): Promise<ReadinessEntry[]> {
  const counts = await countByStatus(db, filter);
  const entries: ReadinessEntry[] = [];
  let { skip } = window;
  for (const status of READINESS_STATUSES) {
    const take = window.take - entries.length;
    if (skip < counts[status] && take > 0) {
      const orderBy = [{ name: "asc" as const }, { accountId: "asc" as const }, { key: "asc" as const }];
      entries.push(
        ...(
          await db.resource.findMany({
            where: whereReadiness({ ...filter, status }),
            orderBy,
            skip,
            take,
            select: SELECTED,
          })
        ).flatMap(entryOf),
      );
    }
    skip = Math.max(0, skip - counts[status]);
  }
  return entries;
}

/** Why an account may have groups or fleets that are not listed here, or no longer be as it was read. */
async function blindSpotsIn(store: Store, account: string | undefined): Promise<string[]> {
  const actions = unique(
    [...LAUNCHER_TYPES.map(({ listing }) => listing), clusters, nodeGroupNames].map(({ action }) => action),
  );
  const spots: string[] = [];
  for (const each of await store.db.account.findMany({
    where: { id: account, removedAt: null },
    orderBy: { name: "asc" },
  })) {
    const { name, evaluationSeq, evaluationError, unlistedLaunchers } = each;
    if (evaluationSeq === 0) spots.push(`${name} has not been read yet.`);
    else if (evaluationError) spots.push(`${name} could not be evaluated.`);
    else if (unlistedLaunchers)
      spots.push(
        `The groups, fleets and node groups of ${name} were not all listed. That takes ${actions.sort().join(", ")}.`,
      );
    else if (
      each.mode === "live" &&
      each.failures > 0 &&
      each.wholeSnapshotAt?.getTime() === each.snapshotAt?.getTime()
    )
      spots.push(`The last scan of ${name} failed.`);
    else if (each.mode !== "sample" && Date.now() - Number(each.snapshotAt) > 7 * DAY_MS)
      spots.push(`${name} was last read more than a week ago.`);
  }
  return spots;
}

export async function listReadiness(
  store: Store,
  filter: ReadinessFilter,
): Promise<Page<ReadinessEntry> & Pick<ReadinessReport, "counts" | "blindSpots">> {
  const { db } = store;
  const page = await paged(
    filter.page ?? 1,
    (window) => entriesIn(db, filter, window),
    (window) => db.resource.count({ where: whereReadiness(filter), ...window }),
  );
  return {
    ...page,
    counts: await countByStatus(db, { ...filter, status: undefined }),
    blindSpots: await blindSpotsIn(store, filter.account),
  };
}

export async function buildReadinessReport(store: Store, filter: ReadinessFilter): Promise<ReadinessReport> {
  const items: ReadinessEntry[] = [];
  for (let more = true; more; ) {
    const some = await entriesIn(store.db, filter, { skip: items.length, take: BATCH });
    items.push(...some);
    more = some.length === BATCH;
  }
  return {
    version: 1,
    generatedAt: new Date().toISOString(),
    counts: await countByStatus(store.db, filter),
    blindSpots: await blindSpotsIn(store, filter.account),
    items,
  };
}

/** As of each account's last snapshot. */
export async function findUsages(store: Store, ids: string[], account?: string): Promise<Usage[]> {
  const concerned = [
    { needs: { hasSome: ids.flatMap(spellingsOf) } },
    { hasDoubts: true },
    ...(ids.some((id) => id.includes("alias/")) ? [{ readiness: { not: null } }] : []),
  ];
  const rows = await store.db.resource.findMany({
    where: { ...LAUNCHERS, accountId: account, OR: concerned },
    orderBy: { name: "asc" },
    select: { accountId: true, view: true },
  });
  const launchers = rows.flatMap(({ accountId, view }): Launcher[] => {
    const { readiness, ...resource } = STORED.view(view);
    return readiness
      ? [
          {
            account: accountId,
            ...pick(resource, "key", "type", "name", "region"),
            ...pick(readiness, "needs", "doubts"),
          },
        ]
      : [];
  });
  if (account) await requireAccount(store.db, account);
  const blindSpots = await blindSpotsIn(store, account);
  const isEmpty = (await store.db.account.count({ where: { removedAt: null } })) === 0;
  return ids.map((id) => usageOf(id, launchers, isEmpty ? ["No account is set up."] : blindSpots));
}
