import { InputError, NotFoundError } from "@/lib/base/errors";
import { catchUp } from "@/lib/base/schedule";
import { plainText } from "@/lib/base/search";
import type { PreparedSnapshot } from "@/lib/model/installation/records";
import { lockAccount } from "../accounts/accounts";
import { alertFailingScans } from "../alerts/alerts";
import type { Tx } from "../database/database";
import type { Scan } from "../generated/client";
import { accountsIn, requireReach } from "../scope/conditions";
import type { ScopedStore } from "../scope/reach";
import type { Store } from "../store";
import { writeSnapshot } from "./snapshots";

const MOST_ATTEMPTS = 3;
const FAILURES_BEFORE_ALERT = 3;

/** Gives the scan that is under way, if there is one. */
export async function queueScanWithin(tx: Tx, accountId: string, trigger: "manual" | "state"): Promise<Scan> {
  const account = await lockAccount(tx, accountId);
  if (account.mode !== "live")
    throw new InputError(`${account.name} is not connected to AWS, so it cannot be scanned.`);
  return (
    (await tx.scan.findUnique({ where: { activeFor: accountId } })) ??
    tx.scan.create({ data: { accountId, trigger, activeFor: accountId } })
  );
}

export async function queueScan({ db, reach }: ScopedStore, accountId: string): Promise<Scan> {
  requireReach(reach, accountId);
  return db.$transaction((tx) => queueScanWithin(tx, accountId, "manual"));
}

/** However long nothing ran, each schedule catches up with one scan, and notes how many it missed. */
export async function queueDueScans({ db }: Store, now: Date): Promise<void> {
  for (const { id } of await db.account.findMany({ where: { nextRunAt: { lte: now } }, select: { id: true } }))
    await db.$transaction(async (tx) => {
      const { cron, timeZone, nextRunAt } = await lockAccount(tx, id);
      if (!cron || !nextRunAt || nextRunAt > now) return;
      const { missed, next } = catchUp(cron, timeZone, nextRunAt, now);
      const isBusy = (await tx.scan.count({ where: { activeFor: id } })) > 0;
      const outcome = isBusy
        ? {
            status: "missed" as const,
            missed: missed + 1,
            finishedAt: now,
            error: "Another scan of the account was still under way.",
          }
        : { activeFor: id, missed };
      await tx.scan.createMany({
        data: { accountId: id, trigger: "schedule", scheduledFor: nextRunAt, createdAt: now, ...outcome },
        skipDuplicates: true,
      });
      await tx.account.update({ where: { id }, data: { nextRunAt: next } });
    });
}

export const queuedScans = async ({ db }: Store): Promise<string[]> =>
  (
    await db.scan.findMany({
      where: { activeFor: { not: null }, status: "queued" },
      orderBy: { createdAt: "asc" },
      select: { id: true },
    })
  ).map(({ id }) => id);

export async function claimScan({ db }: Store, id: string): Promise<Scan | undefined> {
  const [scan] = await db.scan.updateManyAndReturn({
    where: { id, status: "queued" },
    data: { status: "running", attempt: { increment: 1 }, heartbeatAt: new Date(), progress: 0 },
  });
  return scan;
}

const whileHeld = ({ id, attempt }: Scan) => ({ id, attempt, status: "running" as const });

export async function beat({ db }: Store, scan: Scan, progress: number): Promise<void> {
  await db.scan.updateMany({ where: whileHeld(scan), data: { heartbeatAt: new Date(), progress } });
}

export async function handBack({ db }: Store, scan: Scan): Promise<void> {
  await db.scan.updateMany({ where: whileHeld(scan), data: { status: "queued" } });
}

async function noteFailure(tx: Tx, accountId: string, error: string): Promise<void> {
  const account = await tx.account.update({
    where: { id: accountId },
    data: { failures: { increment: 1 }, lastError: plainText(error) },
  });
  if (account.failures === FAILURES_BEFORE_ALERT) await alertFailingScans(tx, account);
}

export const failScan = ({ db }: Store, scan: Scan, error: string): Promise<void> =>
  db.$transaction(async (tx) => {
    await tx.$queryRaw`SELECT 1 FROM "Account" WHERE id = ${scan.accountId} FOR NO KEY UPDATE`;
    const { count } = await tx.scan.updateMany({
      where: whileHeld(scan),
      data: { status: "failed", error: plainText(error), activeFor: null, finishedAt: new Date() },
    });
    if (count > 0) await noteFailure(tx, scan.accountId, error);
  });

/** The snapshot and the end of the scan are one transaction, so a scan is stored once or not at all. */
export const finishScan = (
  { db }: Store,
  scan: Scan,
  snapshot: PreparedSnapshot,
  wasFullRead: boolean,
): Promise<boolean> =>
  db.$transaction(async (tx) => {
    const account = await lockAccount(tx, scan.accountId);
    const done = {
      status: "done" as const,
      activeFor: null,
      progress: 100,
      finishedAt: new Date(),
      snapshotSeq: account.snapshotSeq + 1,
    };
    if ((await tx.scan.updateMany({ where: whileHeld(scan), data: done })).count === 0) return false;
    await writeSnapshot(tx, account, snapshot);
    if (!snapshot.whole) await noteFailure(tx, account.id, "The last scan could not read everything.");
    else
      await tx.account.update({
        where: { id: account.id },
        data: { failures: 0, lastError: null, fullReadAt: wasFullRead ? snapshot.takenAt : undefined },
      });
    return true;
  });

/** Gives the scans of workers that fell silent to others. */
export async function rescueScans(store: Store, silentSince: Date): Promise<void> {
  for (const scan of await store.db.scan.findMany({
    where: { activeFor: { not: null }, status: "running", heartbeatAt: { lt: silentSince } },
  }))
    await (scan.attempt < MOST_ATTEMPTS
      ? handBack(store, scan)
      : failScan(store, scan, `The scan was cut off ${scan.attempt} times.`));
}

export const listScans = ({ db, reach }: ScopedStore, accountId: string, take = 20): Promise<Scan[]> =>
  db.scan.findMany({ where: { accountId, account: accountsIn(reach) }, orderBy: { createdAt: "desc" }, take });

export async function getScan({ db, reach }: ScopedStore, id: string): Promise<Scan> {
  const scan = await db.scan.findFirst({ where: { id, account: accountsIn(reach) } });
  if (!scan) throw new NotFoundError("There is no such scan.");
  return scan;
}
