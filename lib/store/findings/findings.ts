import { NotFoundError } from "@/lib/base/errors";
import type { Finding } from "@/lib/model/findings/finding";
import type { IgnoreRule } from "@/lib/model/findings/ignore";
import type { Attribution } from "@/lib/model/installation/alerts";
import { STORED } from "@/lib/model/installation/documents";
import type { FindingFilter } from "@/lib/model/installation/filters";
import type { Prisma, ReviewEvent, Finding as Row } from "../generated/client";
import { literally, type Page, paged, type Store } from "../store";

/** A finding with its life: when it was seen, and what people did about it. */
export type Episode = Finding &
  Pick<
    Row,
    | "id"
    | "status"
    | "held"
    | "statusReason"
    | "firstSeenAt"
    | "lastSeenAt"
    | "closedAt"
    | "news"
    | "review"
    | "reviewBy"
    | "snoozedUntil"
  > & {
    account: string;
    accountName: string;
    attribution?: Attribution;
  };

export const WITH_ACCOUNT = {
  include: { account: { select: { name: true, snapshotAt: true } } },
  omit: { search: true, tags: true },
} as const;

export function episodeOf(row: Prisma.FindingGetPayload<typeof WITH_ACCOUNT>): Episode {
  const { id, status, held, statusReason, firstSeenAt, closedAt, news, review, reviewBy, snoozedUntil, account } = row;
  return {
    ...STORED.finding(row.data),
    id,
    status,
    held,
    statusReason,
    firstSeenAt,
    closedAt,
    news,
    review,
    reviewBy,
    snoozedUntil,
    lastSeenAt: new Date(Math.max(Number(firstSeenAt), Number(row.lastSeenAt ?? account.snapshotAt))),
    account: row.accountId,
    accountName: account.name,
    attribution: row.attribution ? STORED.attribution(row.attribution) : undefined,
  };
}

export const whereFindings = ({
  account,
  region,
  verdict,
  severity,
  type,
  rule,
  state,
  tag,
  q,
}: Partial<FindingFilter>): Prisma.FindingWhereInput => ({
  accountId: account,
  region,
  verdict,
  severity,
  type,
  rule,
  stateName: state,
  tags: tag ? { has: tag } : undefined,
  search: q ? { contains: literally(q.toLowerCase()) } : undefined,
});

export function listFindings({ db }: Store, filter: FindingFilter): Promise<Page<Episode>> {
  const { status } = filter;
  const isClosed = status === "resolved" || status === "out-of-scope";
  const where = {
    ...whereFindings(filter),
    status,
    ...(isClosed && !filter.verdict && { verdict: { notIn: ["notice", "unknown"] } }),
  };
  const orderBy: Prisma.FindingOrderByWithRelationInput[] = isClosed
    ? [{ closedAt: "desc" }, { id: "asc" }]
    : [{ sortKey: "asc" }];
  return paged(
    filter.page,
    async (window) => (await db.finding.findMany({ where, orderBy, ...window, ...WITH_ACCOUNT })).map(episodeOf),
    (window) => db.finding.count({ where, ...window }),
    25,
  );
}

export interface FindingDetail extends Episode {
  events: ReviewEvent[];
  ignoredBy?: IgnoreRule;
  sameCause: Episode[];
  hasResource: boolean;
}

export async function getFinding({ db }: Store, id: string): Promise<FindingDetail> {
  const row = await db.finding.findUnique({ where: { id }, ...WITH_ACCOUNT });
  if (!row) throw new NotFoundError("There is no such finding.");
  const { accountId, status, sortKey, fingerprint } = row;
  const group = sortKey.slice(0, -(fingerprint.length + 2));
  const rule = row.ignoreRuleId && (await db.ignoreRule.findUnique({ where: { id: row.ignoreRuleId } }));
  const related = await db.finding.findMany({
    where: { accountId, status, id: { not: id }, toSeq: row.toSeq, sortKey: { startsWith: literally(group) } },
    orderBy: { sortKey: "asc" },
    take: 20,
    ...WITH_ACCOUNT,
  });
  return {
    ...episodeOf(row),
    events: await db.reviewEvent.findMany({ where: { findingId: id }, orderBy: { at: "asc" } }),
    ignoredBy: rule ? STORED.ignoreRule(rule.data) : undefined,
    sameCause: related.map(episodeOf),
    hasResource: (await db.resource.count({ where: { accountId, key: row.resourceKey } })) > 0,
  };
}

const ATTRIBUTABLE = ["attribute-drift", "resource-missing", "resource-unmanaged"];

export async function findingsToAttribute(
  { db }: Store,
  accountId: string,
): Promise<(Episode & { lastSnapshotWithout?: Date })[]> {
  const where = {
    accountId,
    status: "open",
    rule: { in: ATTRIBUTABLE },
    OR: [{ attribution: null }, { attribution: { contains: '"provisional":true' } }],
  };
  const rows = await db.finding.findMany({ where, orderBy: { sortKey: "asc" }, take: 500, ...WITH_ACCOUNT });
  const before = await db.snapshot.findMany({
    where: { accountId, seq: { in: rows.map(({ firstSnapshot }) => firstSnapshot - 1) } },
  });
  return rows.map((row) => ({
    ...episodeOf(row),
    lastSnapshotWithout: before.find(({ seq }) => seq === row.firstSnapshot - 1)?.takenAt,
  }));
}

export async function attribute({ db }: Store, found: { id: string; attribution: Attribution }[]): Promise<void> {
  await db.$executeRaw`
    UPDATE "Finding" f SET attribution = given.attribution::text
    FROM json_to_recordset(${JSON.stringify(found)}::json) AS given(id text, attribution json) WHERE f.id = given.id`;
}
