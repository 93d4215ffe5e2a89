import { InputError, NotFoundError } from "@/lib/base/errors";
import type { Counts, Finding } from "@/lib/model/findings/finding";
import { describeRule, type IgnoreRule } from "@/lib/model/findings/ignore";
import {
  type AccountRead,
  type Report,
  type ReportedFinding,
  type ReportHead,
  statusOf,
} from "@/lib/model/findings/report";
import type { FindingFilter } from "@/lib/model/installation/filters";
import { getAccount } from "../accounts/overview";
import type { Tx } from "../database/database";
import { detailsAt } from "../findings/evaluation-inputs";
import { whereFindings } from "../findings/findings";
import type { Account, Prisma } from "../generated/client";
import { parsed, type Store } from "../store";

export type ReportRequest = Omit<FindingFilter, "page"> & { snapshot?: number; evaluation?: number };
type Coverage = Pick<ReportHead, "accounts" | "notRead" | "plans" | "checked" | "unclaimed">;

const BATCH = 500;

async function cover(
  db: Tx,
  coverage: Coverage,
  { id: accountId, name, regions }: Account,
  seq: number,
): Promise<void> {
  const details = await detailsAt(db, accountId, seq);
  const evaluation = await db.evaluation.findUnique({ where: { accountId_seq: { accountId, seq } } });
  const snapshot =
    evaluation &&
    (await db.snapshot.findUnique({ where: { accountId_seq: { accountId, seq: evaluation.snapshotSeq } } }));
  const signed =
    evaluation &&
    (await db.signOff.findFirst({
      where: { accountId, snapshotSeq: evaluation.snapshotSeq },
      orderBy: { at: "desc" },
    }));
  coverage.accounts.push({
    account: accountId,
    name,
    regions: snapshot?.regions ?? regions,
    deniedRegions: snapshot?.deniedRegions,
    origin: (snapshot?.origin ?? "none") as AccountRead["origin"],
    takenAt: snapshot?.takenAt.toISOString(),
    scope: details?.scope ?? "state",
    states: (details?.states ?? []).map(({ name: state, format, serial, lineage }) => ({
      name: state,
      format,
      serial,
      lineage,
    })),
    signOff: signed ? { by: signed.by, at: signed.at.toISOString(), comment: signed.comment } : undefined,
  });
  coverage.notRead.push(...(details?.gaps ?? []).map((gap) => ({ ...gap, account: accountId })));
  coverage.plans.push(...(details?.plans ?? []));
  coverage.checked += details?.checked ?? 0;
  coverage.unclaimed += details?.unclaimed ?? 0;
}

async function pastEvaluation(db: Tx, { account, snapshot, evaluation }: ReportRequest): Promise<number | undefined> {
  if (snapshot === undefined && evaluation === undefined) return undefined;
  if (!account) throw new InputError("Name the account that the snapshot belongs to.");
  const found = await db.evaluation.findFirst({
    where: { accountId: account, snapshotSeq: snapshot, seq: evaluation },
    orderBy: { seq: "desc" },
  });
  if (!found) throw new NotFoundError("That snapshot was never evaluated, or has been pruned.");
  return found.seq;
}

/** The ids are fixed first, so that an evaluation stored meanwhile cannot make the list skip or repeat. */
async function* stream(
  db: Tx,
  ids: string[],
  reasons: Map<string | null, IgnoreRule>,
  asOf: (accountId: string) => number,
  isPast: boolean,
): AsyncGenerator<ReportedFinding> {
  for (let at = 0; at < ids.length; at += BATCH) {
    const some = ids.slice(at, at + BATCH);
    const rows = new Map(
      (
        await db.finding.findMany({
          where: { id: { in: some } },
          omit: { search: true, tags: true },
          include: { earlier: { orderBy: { untilSeq: "asc" } } },
        })
      ).map((row) => [row.id, row]),
    );
    for (const row of some.flatMap((id) => rows.get(id) ?? []))
      yield {
        ...parsed<Finding>(row.earlier.find(({ untilSeq }) => untilSeq > asOf(row.accountId))?.data ?? row.data),
        firstSeen: row.firstSeenAt.toISOString(),
        review: row.review ? `${row.review} by ${row.reviewBy}` : undefined,
        ignored: reasons.get(row.ignoreRuleId)?.reason,
        closed: row.closedAt ? `${isPast ? "since " : ""}${row.status}, ${row.closedAt.toISOString()}` : undefined,
      };
  }
}

function scopeOf({ status, snapshot, evaluation, account, ...filters }: ReportRequest): string {
  const narrowed = Object.entries(filters).flatMap(([name, value]) =>
    value ? `${name === "q" ? "text" : name} ${value}` : [],
  );
  const when = snapshot ? ` as of snapshot ${snapshot}` : evaluation ? ` as of evaluation ${evaluation}` : "";
  return `${status} findings of ${account ? `account ${account}` : "all accounts"}${when}${narrowed.length > 0 ? `, only with ${narrowed.join(", ")}` : ""}`;
}

export async function buildReport(store: Store, request: ReportRequest): Promise<Report> {
  const { db } = store;
  const past = await pastEvaluation(db, request);
  const accounts = await db.account.findMany({
    where: { id: request.account, removedAt: past ? undefined : null },
    orderBy: { name: "asc" },
  });
  if (request.account && accounts.length === 0)
    throw new NotFoundError(`The account ${request.account} is not set up.`);
  const coverage: Coverage = { accounts: [], notRead: [], plans: [], checked: 0, unclaimed: 0 };
  const notes: string[] = [];
  for (const account of accounts) {
    await cover(db, coverage, account, past ?? account.evaluationSeq);
    if (!past)
      notes.push(
        ...(await getAccount(store, account.id)).doubts
          .filter((doubt) => !coverage.notRead.some(({ reason }) => doubt.endsWith(reason)))
          .map((doubt) => `${account.name}: ${doubt}`),
      );
  }

  const standing = (status: string): Prisma.FindingWhereInput => ({
    ...whereFindings(request),
    ...(past
      ? {
          fromSeq: { lte: past },
          OR: [{ toSeq: null }, { toSeq: { gt: past } }],
          ignoreRuleId: status === "ignored" ? { not: null } : null,
        }
      : { status }),
  });
  const found = await db.finding.findMany({
    where: standing(request.status),
    orderBy: { sortKey: "asc" },
    select: { id: true, verdict: true },
  });
  const counts: Counts = {};
  for (const { verdict } of found as { verdict: keyof Counts }[]) counts[verdict] = (counts[verdict] ?? 0) + 1;
  const hidden = await db.finding.groupBy({ by: ["ignoreRuleId"], where: standing("ignored"), _count: true });
  const rules = new Map<string | null, IgnoreRule>(
    (await db.ignoreRule.findMany()).map(({ id, data }) => [id, parsed<IgnoreRule>(data)]),
  );
  const isDoubtful =
    notes.length > 0 || coverage.notRead.some(({ status, optional }) => status !== "absent" && !optional);
  const head: ReportHead = {
    version: 1,
    generatedAt: new Date().toISOString(),
    scope: scopeOf(request),
    status: statusOf(counts) === "in-sync" && isDoubtful ? "incomplete" : statusOf(counts),
    counts,
    ...coverage,
    ignored: hidden.flatMap(({ ignoreRuleId, _count }) => {
      const rule = rules.get(ignoreRuleId);
      return rule ? { match: describeRule(rule), reason: rule.reason, expires: rule.expires, count: _count } : [];
    }),
    notes: [...notes, ...(accounts.some(({ mode }) => mode === "sample") ? ["It includes sample data."] : [])],
  };
  const seqs = new Map(accounts.map(({ id, evaluationSeq }) => [id, past ?? evaluationSeq]));
  return {
    head,
    findings: stream(
      db,
      found.map(({ id }) => id),
      rules,
      (id) => seqs.get(id) ?? Number.POSITIVE_INFINITY,
      past !== undefined,
    ),
  };
}
