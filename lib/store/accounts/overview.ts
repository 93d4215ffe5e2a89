import { pick } from "@/lib/base/collections";
import type { Counts } from "@/lib/model/findings/finding";
import { STORED } from "@/lib/model/installation/documents";
import type { AccountFilter } from "@/lib/model/installation/filters";
import type { EvaluationDetails } from "@/lib/model/installation/records";
import { detailsAt } from "../findings/evaluation-inputs";
import type { Account, Prisma } from "../generated/client";
import { DAY_MS, dayOf, literally, type Page, paged, type Store } from "../store";
import { requireAccount } from "./accounts";
import { sumOf } from "./counts";

const STALE_WITHOUT_SCHEDULE_MS = 7 * DAY_MS;
const OVERDUE_MS = 15 * 60_000;

const SHOWN = [
  "id",
  "name",
  "team",
  "mode",
  "regions",
  "deniedRegions",
  "profile",
  "roleArn",
  "allStatesPresent",
  "types",
  "cron",
  "timeZone",
  "nextRunAt",
  "snapshotSeq",
  "evaluationSeq",
  "snapshotAt",
  "wholeSnapshotAt",
  "signedAt",
  "alarms",
  "ignored",
  "toReview",
  "checked",
  "unclaimed",
  "stateCount",
  "oldestAlarm",
] as const;

export type AccountSummary = Pick<Account, (typeof SHOWN)[number]> & {
  /** Only `in-sync` is green: everything was read, lately, and nothing is wrong. */
  status: "findings" | "incomplete" | "in-sync";
  counts: Counts;
  /** Why the picture is stale or incomplete. */
  doubts: string[];
  hasExternalId: boolean;
  scan?: { id: string; status: string; progress: number; createdAt: Date };
  evaluating: boolean;
};

type Scanned = Account & { scans: NonNullable<AccountSummary["scan"]>[] };

function doubtsAbout(account: Scanned, counts: Counts, now: number): string[] {
  const { snapshotAt, nextRunAt, mode, blindSpots } = account;
  const isOld = nextRunAt
    ? Number(nextRunAt) < now - OVERDUE_MS
    : mode !== "sample" && Number(snapshotAt) < now - STALE_WITHOUT_SCHEDULE_MS;
  return [
    account.failures > 0 &&
      (blindSpots.length === 0 || !account.lastError?.includes("could not read everything")) &&
      account.lastError,
    account.scans.some(({ createdAt }) => Number(createdAt) < now - OVERDUE_MS) &&
      "A scan has been under way for more than 15 minutes.",
    account.evaluationError && `The last comparison failed: ${account.evaluationError}`,
    !snapshotAt && (mode === "live" ? "Not scanned yet." : "No AWS output imported yet."),
    snapshotAt && isOld && (nextRunAt ? "Its scheduled scan is overdue." : "Its snapshot is more than a week old."),
    ...blindSpots,
    snapshotAt &&
      account.stateCount === 0 &&
      !account.allStatesPresent &&
      "No state holds resources of this account yet.",
    account.evaluationSeq > 0 &&
      account.checked === 0 &&
      !counts.unknown &&
      (account.stateCount > 0 || account.allStatesPresent) &&
      "No fleet resource was there to check.",
    counts.unknown && blindSpots.length === 0 && "Some checks could not be made.",
  ].filter((doubt): doubt is string => typeof doubt === "string");
}

const WITH_SCAN = {
  scans: { where: { activeFor: { not: null } }, select: { id: true, status: true, progress: true, createdAt: true } },
} as const;

function summaryOf(account: Scanned): AccountSummary {
  const counts = STORED.counts(account.counts);
  const doubts = doubtsAbout(account, counts, Date.now());
  const evaluating = account.inputsVersion > account.evaluatedVersion;
  return {
    ...pick(account, ...SHOWN),
    counts,
    doubts,
    evaluating,
    status: account.alarms > 0 ? "findings" : doubts.length > 0 || evaluating ? "incomplete" : "in-sync",
    hasExternalId: account.externalId !== null,
    scan: account.scans[0],
  };
}

const ORDERS: Record<AccountFilter["sort"], Prisma.AccountOrderByWithRelationInput[]> = {
  worst: [{ worstRank: "asc" }, { alarms: "desc" }, { failures: "desc" }],
  name: [],
  findings: [{ alarms: "desc" }],
  age: [{ wholeSnapshotAt: { sort: "asc", nulls: "first" } }],
};

function whereAccounts(q: string | undefined): Prisma.AccountWhereInput {
  const like = { contains: literally(q ?? ""), mode: "insensitive" as const };
  return { removedAt: null, OR: q ? [{ name: like }, { id: like }, { team: like }] : undefined };
}

export type AccountMatch = Pick<Account, "id" | "name" | "team">;

export const searchAccounts = ({ db }: Store, q: string): Promise<AccountMatch[]> =>
  db.account.findMany({
    where: whereAccounts(q),
    orderBy: { name: "asc" },
    take: 5,
    select: { id: true, name: true, team: true },
  });

export function listAccounts(
  { db }: Store,
  { q, sort, page }: AccountFilter,
  pageSize = 20,
): Promise<Page<AccountSummary>> {
  const where = whereAccounts(q);
  const orderBy = [...ORDERS[sort], { name: "asc" as const }, { id: "asc" as const }];
  return paged(
    page,
    async (window) => (await db.account.findMany({ where, orderBy, include: WITH_SCAN, ...window })).map(summaryOf),
    (window) => db.account.count({ where, ...window }),
    pageSize,
  );
}

export async function getAccount({ db }: Store, id: string): Promise<AccountSummary> {
  const account = await requireAccount(db, id);
  return summaryOf({ ...account, scans: await db.scan.findMany({ ...WITH_SCAN.scans, where: { activeFor: id } }) });
}

export const lastDetails = (
  { db }: Store,
  { id, evaluationSeq }: AccountSummary,
): Promise<EvaluationDetails | undefined> => detailsAt(db, id, evaluationSeq);

export const accountNames = ({ db }: Store): Promise<{ id: string; name: string }[]> =>
  db.$queryRaw`SELECT id, name FROM "Account" WHERE "removedAt" IS NULL ORDER BY name`;

export interface Totals {
  accounts: number;
  samples: number;
  scanned: number;
  states: number;
  toReview: number;
  /** Accounts whose last scan failed or left something unread. */
  incomplete: number;
  busy: boolean;
}

export async function getTotals({ db }: Store): Promise<Totals> {
  const [totals] = await db.$queryRaw<Totals[]>`
    SELECT count(*)::int AS accounts, count(*) FILTER (WHERE mode = 'sample')::int AS samples, count(*) FILTER (WHERE "snapshotSeq" > 0 AND mode <> 'sample')::int AS scanned,
      coalesce(sum("stateCount") FILTER (WHERE mode <> 'sample'), 0)::int AS states, coalesce(sum("toReview"), 0)::int AS "toReview",
      count(*) FILTER (WHERE failures > 0 OR "snapshotSeq" = 0 OR cardinality("blindSpots") > 0 OR "evaluationError" IS NOT NULL)::int AS incomplete,
      coalesce(bool_or("inputsVersion" > "evaluatedVersion"), false) OR EXISTS (SELECT FROM "Scan" WHERE "activeFor" IS NOT NULL) AS busy
    FROM "Account" WHERE "removedAt" IS NULL`;
  return totals as Totals;
}

export type Trend = ({ day: string } & Counts)[];

/** One point a day since the first, each carrying the last known counts forward. */
export async function getTrend({ db }: Store, days = 30, now = new Date()): Promise<Trend> {
  const start = dayOf(new Date(now.getTime() - (days - 1) * DAY_MS));
  const rows = await db.$queryRaw<{ day: string; sample: boolean; counts: string }[]>`
    SELECT * FROM "DailyTotal" t WHERE day >= (SELECT coalesce(max(day), ${start}) FROM "DailyTotal" WHERE day <= ${start} AND sample = t.sample) ORDER BY day`;
  const known = new Map<boolean, Counts>();
  const trend: Trend = [];
  for (let back = days - 1; back >= 0; back--) {
    const day = dayOf(new Date(now.getTime() - back * DAY_MS));
    for (let row = rows[0]; row && row.day <= day; row = rows[0])
      known.set(row.sample, STORED.counts(rows.shift()?.counts ?? "{}"));
    if (known.size > 0) trend.push({ day, ...sumOf([...known.values()]) });
  }
  return trend;
}
