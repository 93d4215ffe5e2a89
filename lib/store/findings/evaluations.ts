import { chunks, unique } from "@/lib/base/collections";
import { sha256 } from "@/lib/base/digests";
import { plainText } from "@/lib/base/search";
import type { EvaluationDetails, EvaluationResult } from "@/lib/model/installation/records";
import { lockAccount } from "../accounts/accounts";
import { refreshCounts, refreshTotals } from "../accounts/counts";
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

const blindSpotsOf = ({ gaps, states }: EvaluationDetails): string[] =>
  unique([
    ...gaps.filter(({ status }) => status !== "absent").map(({ region, reason }) => `${region}: ${reason}`),
    ...states.map(({ problem }) => problem),
  ])
    .slice(0, 50)
    .map((text) => plainText(text));

/** False when the account moved on while it was being evaluated: then nothing is stored. */
export async function saveEvaluation(
  { db }: Store,
  basis: Account,
  result: EvaluationResult,
  now: Date,
): Promise<boolean> {
  const accountId = basis.id;
  const isSaved = await db.$transaction(async (tx) => {
    const account = await lockAccount(tx, accountId);
    if (account.inputsVersion !== basis.inputsVersion || account.evaluationSeq !== basis.evaluationSeq) return false;
    const seq = account.evaluationSeq + 1;
    const { details, engineVersion } = result;
    await writeFindings(tx, account, result, seq, now);
    await writeResources(tx, accountId, result.resources);
    for (const { planId, ...outcome } of result.planResults)
      await tx.planResult.upsert({
        where: { planId_accountId: { planId, accountId } },
        create: { planId, accountId, ...outcome },
        update: outcome,
        select: { planId: true },
      });

    const data = JSON.stringify(details);
    const digest = sha256(data).slice(0, 32);
    await writeBlobs(tx, accountId, [{ digest, data }]);
    const counts = await refreshCounts(tx, accountId);
    await tx.evaluation.create({
      data: {
        accountId,
        seq,
        snapshotSeq: account.snapshotSeq,
        at: now,
        engineVersion,
        counts: JSON.stringify(counts),
        details: digest,
      },
    });
    const { checked, unclaimed } = details;
    const stateCount = details.states.filter(({ format }) => format !== "never read").length;
    await tx.account.update({
      where: { id: accountId },
      data: {
        evaluationSeq: seq,
        evaluatedVersion: account.inputsVersion,
        evaluationError: null,
        checked,
        unclaimed,
        stateCount,
        blindSpots: blindSpotsOf(details),
        unlistedLaunchers: result.hasUnlistedLaunchers,
      },
    });
    const upgradedAtSnapshot =
      result.isUpgrade && account.baselineAt ? account.snapshotSeq : account.upgradedAtSnapshot;
    if (upgradedAtSnapshot !== account.upgradedAtSnapshot)
      await tx.account.update({ where: { id: accountId }, data: { upgradedAtSnapshot } });
    await alertNewFindings(tx, { ...account, upgradedAtSnapshot }, details, now);
    await resolveIncidents(tx, account);
    if (result.wantsScan && account.mode === "live") await queueScanWithin(tx, accountId, "state");
    return true;
  });
  if (isSaved) await refreshTotals(db, now, basis.mode === "sample");
  return isSaved;
}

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
