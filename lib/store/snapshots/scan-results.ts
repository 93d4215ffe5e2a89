// What a scan starts from, and what it leaves.
import type { LastScan, Scanned } from "@/lib/model/installation/records";
import { lockAccount } from "../accounts/accounts";
import type { Tx } from "../database/database";
import { repeatEvaluation } from "../findings/evaluations";
import type { Account, Scan } from "../generated/client";
import type { Store } from "../store";
import { noteFailure, whileHeld } from "./scans";
import { addSnapshot, writeVersions } from "./snapshots";

export type Previous = LastScan & { settledUntil: Date | null };

/** Nothing, if anything has changed since that scan, or it has not been evaluated. */
export async function previousScan({ db }: Store, { id, inputsVersion }: Account): Promise<Previous | undefined> {
  const [previous] = await db.$queryRaw<Previous[]>`
    SELECT digest, demanded, needs, "settledUntil" FROM "LastScan" WHERE "accountId" = ${id} AND "inputsVersion" = ${inputsVersion} AND needs IS NOT NULL`;
  return previous;
}

export interface Finished extends Scanned {
  /** The account's `inputsVersion` when the scan read its states. */
  basis: number;
  /** It found what the last scan found, and time has changed no verdict. */
  isRepeat: boolean;
  wasFullRead: boolean;
}

async function leaveForNextScan(
  tx: Tx,
  { id: accountId, inputsVersion }: Account,
  { trigger }: Scan,
  { digest, demanded }: Scanned,
): Promise<void> {
  const isUnattended = trigger === "schedule" || trigger === "event";
  const columns = {
    inputsVersion,
    isUnattended,
    digest,
    demanded,
    storedAt: new Date(),
    needs: null,
    settledUntil: null,
  };
  await tx.lastScan.upsert({
    where: { accountId },
    create: { accountId, ...columns },
    update: columns,
    select: { accountId: true },
  });
}

/** `lost` is for a scan that was given up for dead, and `repeated` needs no evaluation. */
export type ScanOutcome = "lost" | "repeated" | "stored";

/** The snapshot and the end of the scan are one transaction, so a scan is stored once or not at all. */
export const finishScan = ({ db }: Store, scan: Scan, finished: Finished): Promise<ScanOutcome> =>
  db.$transaction(async (tx) => {
    const { snapshot, wasFullRead } = finished;
    const before = await lockAccount(tx, scan.accountId);
    const now = new Date();
    const done = {
      status: "done" as const,
      activeFor: null,
      progress: 100,
      finishedAt: now,
      snapshotSeq: before.snapshotSeq + 1,
    };
    if ((await tx.scan.updateMany({ where: whileHeld(scan), data: done })).count === 0) return "lost";

    const isUndisturbed = before.inputsVersion === finished.basis;
    const isRepeat = finished.isRepeat && isUndisturbed;
    const changes = isRepeat ? 0 : await writeVersions(tx, before, snapshot);
    const stored = await addSnapshot(tx, before, snapshot, changes, {
      ...(isRepeat ? { evaluationSeq: { increment: 1 } } : { inputsVersion: { increment: 1 } }),
      ...(snapshot.whole && { failures: 0, lastError: null, fullReadAt: wasFullRead ? snapshot.takenAt : undefined }),
    });
    const account = snapshot.whole
      ? stored
      : await noteFailure(tx, stored.id, "The last scan could not read everything.");
    if (isRepeat) await repeatEvaluation(tx, account, now);
    else if (isUndisturbed) await leaveForNextScan(tx, account, scan, finished);
    return isRepeat ? "repeated" : "stored";
  });
