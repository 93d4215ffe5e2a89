import { chunks } from "@/lib/base/collections";
import type { Finding } from "@/lib/model/findings/finding";
import { ALARM_VERDICTS, isAlarm } from "@/lib/model/findings/verdicts";
import type { FindingRow, Transitions } from "@/lib/model/installation/records";
import type { Tx } from "../database/database";
import type { Account } from "../generated/client";
import { ignorerOf } from "../reviews/ignore-rules";
import { BATCH } from "../snapshots/snapshots";
import { parsed } from "../store";

async function updateFindings(
  tx: Tx,
  updates: Transitions["updated"],
  standing: (row: FindingRow) => FindingRow,
  seq: number,
): Promise<void> {
  const idsOf = (some: typeof updates): string[] => some.map(({ episode }) => episode.id);
  const reworded = idsOf(updates.filter(({ episode, row }) => episode.data !== row.data));
  await tx.$executeRaw`INSERT INTO "FindingVersion" SELECT id, ${seq}, data FROM "Finding" WHERE id = ANY(${reworded})`;

  const rows = JSON.stringify(updates.map(({ episode, row }) => ({ ...standing(row), id: episode.id })));
  await tx.$executeRaw`
    UPDATE "Finding" f SET held = false, "lastSeenAt" = NULL, status = g.status, "ignoreRuleId" = g."ignoreRuleId",
      verdict = g.verdict, severity = g.severity, rule = g.rule, origin = g.origin, type = g.type, region = g.region,
      "resourceKey" = g."resourceKey", "sourceId" = g."sourceId", "stateName" = g."stateName", tags = g.tags,
      search = g.search, "sortKey" = g."sortKey", "valuesDigest" = g."valuesDigest", "dataDigest" = g."dataDigest", data = g.data
    FROM json_populate_recordset(NULL::"Finding", ${rows}::json) g WHERE f.id = g.id AND f.id = ANY(${idsOf(updates)})`;

  // What was acknowledged was other values.
  const changed = idsOf(
    updates.filter(({ episode, row }) => episode.valuesDigest !== row.valuesDigest && isAlarm(row.verdict)),
  );
  await tx.$executeRaw`
    UPDATE "Finding" SET news = coalesce(news, 'changed'), "newsSeq" = ${seq}, attribution = NULL,
      "alertedAt" = CASE WHEN review = 'acknowledged' THEN NULL ELSE "alertedAt" END, review = nullif(review, 'acknowledged')
    WHERE id = ANY(${changed})`;
}

/** Opens, updates, holds and closes an account's findings as the evaluation `seq` found them. */
export async function writeFindings(
  tx: Tx,
  account: Account,
  transitions: Transitions,
  seq: number,
  now: Date,
): Promise<void> {
  const { id: accountId } = account;
  const ignorer = await ignorerOf(tx, now);
  const standing = (row: FindingRow) => ({ ...row, ...ignorer(parsed<Finding>(row.data)) });
  const first = { accountId, fromSeq: seq, firstSnapshot: account.snapshotSeq, firstSeenAt: now, newsSeq: seq };
  for (const some of chunks(transitions.opened, BATCH))
    await tx.finding.createMany({
      data: some.map((row) => ({ ...standing(row), ...first, news: isAlarm(row.verdict) ? "new" : null })),
    });

  for (const some of chunks(transitions.updated, BATCH)) await updateFindings(tx, some, standing, seq);

  const [before] = await tx.$queryRaw<{ at: Date }[]>`
    SELECT s."takenAt" AS at FROM "Evaluation" e JOIN "Snapshot" s ON s."accountId" = e."accountId" AND s.seq = e."snapshotSeq" WHERE e."accountId" = ${accountId} AND e.seq = ${seq - 1}`;
  const update = async (
    ids: string[],
    data: Parameters<Tx["finding"]["updateMany"]>[0]["data"],
    where: object = {},
  ): Promise<void> => {
    for (const some of chunks(ids, 10_000))
      await tx.finding.updateMany({ where: { id: { in: some }, ...where }, data });
  };
  const { held, resolved, outOfScope } = transitions;
  const closing = { toSeq: seq, closedAt: now, held: false, snoozedUntil: null, news: null };
  await update([...held, ...resolved, ...outOfScope], { lastSeenAt: before?.at ?? now }, { held: false });
  await update(held, { held: true });
  await update(
    resolved,
    { ...closing, status: "resolved", news: "resolved", newsSeq: seq },
    { status: "open", verdict: { in: ALARM_VERDICTS } },
  );
  await update(resolved, { ...closing, status: "resolved" }, { toSeq: null });
  await update(outOfScope, { ...closing, status: "out-of-scope" });
}
