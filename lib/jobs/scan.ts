import { MessageChannel } from "node:worker_threads";
import { accessOf, requireAccount } from "@/lib/store/accounts/accounts";
import { outageOf } from "@/lib/store/database/database";
import { accountInputs } from "@/lib/store/findings/evaluation-inputs";
import { beat, claimScan, failScan, finishScan, handBack } from "@/lib/store/snapshots/scans";
import { itemsAt } from "@/lib/store/snapshots/snapshots";
import { DAY_MS } from "@/lib/store/store";
import { evaluateAccount } from "./evaluate";
import { causeOf, type Services } from "./services";
import { syncAll } from "./sync";

type Scan = NonNullable<Awaited<ReturnType<typeof claimScan>>>;
const BEAT_MS = 1500;

async function readAndStore(services: Services, scan: Scan, onProgress: (share: number) => void): Promise<boolean> {
  const { store, run } = services;
  if (scan.trigger !== "state") await syncAll(services, scan.createdAt);
  const account = await requireAccount(store.db, scan.accountId);
  // A pinned version cannot change, but it can be deleted: so memory is trusted for a day, and not when a person asks.
  const isFullRead = scan.trigger === "manual" || Date.now() - Number(account.fullReadAt) > DAY_MS;
  const remembered = isFullRead ? [] : await itemsAt(store.db, account.id, account.snapshotSeq, "templateVersions");
  const inputs = await accountInputs(store, account);
  const { port1, port2 } = new MessageChannel();
  port1.on("message", onProgress);
  const snapshot = await run("scan", {
    inputs,
    access: accessOf(store, account),
    regions: account.regions,
    remembered,
    port: port2,
  }).finally(() => port1.close());
  return finishScan(store, scan, snapshot, isFullRead);
}

/** Gives the account, if this process stored its snapshot. On `stopping`, the scan goes back to the queue. */
export async function runScan(services: Services, id: string, stopping?: AbortSignal): Promise<string | undefined> {
  const { store, log } = services;
  const scan = await claimScan(store, id);
  if (!scan) return undefined;
  const about = { scan: id, account: scan.accountId, attempt: scan.attempt };
  let progress = 0;
  const heart = setInterval(() => beat(store, scan, progress).catch(() => {}), BEAT_MS);
  let onStop = (): void => {};
  const stopped = new Promise<never>((_, reject) => {
    onStop = () => reject(stopping?.reason);
    stopping?.addEventListener("abort", onStop);
  });
  log.info(about, "scan started");
  try {
    const work = readAndStore(services, scan, (share) => {
      progress = Math.min(95, Math.round(share * 100));
    });
    if (!(await Promise.race([work, stopped]))) return undefined;
  } catch (error) {
    if (stopping?.aborted) await handBack(store, scan);
    // With the database away nothing can be noted; the scan falls silent and is taken up again.
    else if (outageOf(error)) throw error;
    else await failScan(store, scan, causeOf(error));
    log.warn({ ...about, cause: causeOf(error) }, stopping?.aborted ? "scan handed back" : "scan failed");
    return undefined;
  } finally {
    clearInterval(heart);
    stopping?.removeEventListener("abort", onStop);
  }
  log.info(about, "scan stored");
  await evaluateAccount(services, scan.accountId);
  return scan.accountId;
}
