import { chunks, pick, unique } from "@/lib/base/collections";
import { sha256 } from "@/lib/base/digests";
import { plainText } from "@/lib/base/search";
import type { EvaluationDetails, EvaluationResult } from "@/lib/model/installation/records";
import { attributeFromEvents } from "@/lib/store/events/authors";
import { lockAccount } from "../accounts/accounts";
import { tallyOf } from "../accounts/counts";
import { moveTotals } from "../accounts/totals";
import { alertNewFindings } from "../alerts/alerts";
import { resolveIncidents } from "../alerts/incidents";
import type { Tx } from "../database/database";
import type { Account } from "../generated/client";
import { queueScanWithin } from "../snapshots/scans";
import { BATCH, writeBlobs } from "../snapshots/snapshots";
import type { Store } from "../store";
import { writeFindings } from "./transitions";

async function writeResources(
  tx: Tx,
  accountId: string,
  { changed, gone }: EvaluationResult["resources"],
): Promise<void> {
  const keys = [...gone, ...changed.map(({ key }) => key)];
  if (keys.length > 0)
    await tx.$executeRaw`DELETE FROM "Resource" WHERE "accountId" = ${accountId} AND key = ANY(${keys})`;
  for (const some of chunks(changed, BATCH))
    await tx.$executeRaw`INSERT INTO "Resource" SELECT * FROM json_populate_recordset(NULL::"Resource", ${JSON.stringify(some.map((row) => ({ ...row, accountId })))}::json)`;
}

async function writeMemos(tx: Tx, accountId: string, { changed, gone }: EvaluationResult["memos"]): Promise<void> {
  if (gone.length > 0) await tx.$executeRaw`DELETE FROM "Memo" WHERE "accountId" = ${accountId} AND key = ANY(${gone})`;
  for (const some of chunks(changed, BATCH))
    await tx.$executeRaw`
      INSERT INTO "Memo" SELECT ${accountId}, * FROM json_to_recordset(${JSON.stringify(some)}::json) AS given(key text, data text)
      ON CONFLICT ("accountId", key) DO UPDATE SET data = excluded.data`;
}

const blindSpotsOf = ({ gaps, states }: EvaluationDetails): string[] =>
  unique([
    ...gaps.filter(({ status }) => status !== "absent").map(({ region, reason }) => `${region}: ${reason}`),
    ...states.map(({ problem }) => problem),
  ])
    .slice(0, 50)
    .map((text) => plainText(text));

/** What follows each evaluation. `account` is as that left it. */
export async function announce(tx: Tx, account: Account, now: Date): Promise<void> {
  await alertNewFindings(tx, account, now);
  await resolveIncidents(tx, account);
}

async function addEvaluation(tx: Tx, account: Account, result: EvaluationResult, now: Date): Promise<Account> {
  const { details, engineVersion } = result;
  const { id: accountId, snapshotSeq } = account;
  const seq = account.evaluationSeq + 1;
  const data = JSON.stringify(details);
  const digest = sha256(data).slice(0, 32);
  await writeBlobs(tx, accountId, [{ digest, data }]);
  const { columns } = await tallyOf(tx, { accountId });
  await tx.evaluation.create({
    data: { accountId, seq, snapshotSeq, at: now, engineVersion, counts: columns.counts, details: digest },
    select: { seq: true },
  });
  return tx.account.update({
    where: { id: accountId },
    data: {
      ...columns,
      ...pick(details, "checked", "unclaimed"),
      evaluationSeq: seq,
      evaluatedVersion: account.inputsVersion,
      evaluationError: null,
      deferredUntil: null,
      stateCount: details.states.filter(({ format }) => format !== "never read").length,
      blindSpots: blindSpotsOf(details),
      unlistedLaunchers: result.hasUnlistedLaunchers,
      upgradedAtSnapshot: result.isUpgrade && account.baselineAt ? snapshotSeq : undefined,
    },
  });
}

/** False when the account moved on while it was being evaluated: then nothing is stored. */
export const saveEvaluation = ({ db }: Store, basis: Account, result: EvaluationResult, now: Date): Promise<boolean> =>
  db.$transaction(async (tx) => {
    const { id: accountId, inputsVersion } = basis;
    const before = await lockAccount(tx, accountId);
    if (before.inputsVersion !== inputsVersion || before.evaluationSeq !== basis.evaluationSeq) return false;

    await writeFindings(tx, before, result, before.evaluationSeq + 1, now);
    await writeResources(tx, accountId, result.resources);
    await writeMemos(tx, accountId, result.memos);
    for (const { planId, ...outcome } of result.planResults)
      await tx.planResult.upsert({
        where: { planId_accountId: { planId, accountId } },
        create: { planId, accountId, ...outcome },
        update: outcome,
        select: { planId: true },
      });
    const account = await addEvaluation(tx, before, result, now);
    if (result.opened.length + result.continued.length > 0) await attributeFromEvents(tx, accountId);
    await announce(tx, account, now);
    if (account.mode === "live") {
      await tx.lastScan.updateMany({
        where: { accountId, inputsVersion },
        data: pick(result, "needs", "settledUntil"),
      });
      if (result.wantsScan) await queueScanWithin(tx, accountId, "state");
    }
    await moveTotals(tx, before, account, now);
    return true;
  });

/** With no snapshot there is nothing to set the states against, so the first state asks for one. */
export const awaitFirstSnapshot = ({ db }: Store, { id, inputsVersion, mode }: Account): Promise<void> =>
  db.$transaction(async (tx) => {
    const stateCount = await tx.source.count({ where: { removedAt: null, accounts: { has: id } } });
    await tx.account.updateMany({
      where: { id, snapshotSeq: 0 },
      data: { evaluatedVersion: inputsVersion, stateCount },
    });
    if (stateCount > 0 && mode === "live") await queueScanWithin(tx, id, "state");
  });

/** The last findings stay, and the account shows as not checked until its inputs change. */
export async function failEvaluation({ db }: Store, { id, inputsVersion }: Account, error: string): Promise<void> {
  await db.account.updateMany({
    where: { id, inputsVersion },
    data: { evaluatedVersion: inputsVersion, evaluationError: plainText(error) },
  });
}

/** After an upgrade, the better comparison applies to what is stored. */
export async function touchOutdated({ db }: Store, engineVersion: number): Promise<void> {
  await db.$executeRaw`
    UPDATE "Account" a SET "inputsVersion" = "inputsVersion" + 1 FROM "Evaluation" e
    WHERE e."accountId" = a.id AND e.seq = a."evaluationSeq" AND (e."engineVersion" < ${engineVersion} OR a."evaluationError" IS NOT NULL)`;
}
