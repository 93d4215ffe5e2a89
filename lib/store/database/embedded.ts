import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";

export interface Embedded {
  /** The directory of its socket. */
  host: string;
  /** After a failure that PostgreSQL would have survived by restarting, such as a full disk. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export async function startEmbedded(
  workerFile: string,
  directory: string,
  onError: (error: unknown) => void,
): Promise<Embedded> {
  const host = mkdtempSync(join(tmpdir(), "fleetdiff-db-"));
  let isStopping = false;
  let restarting: Promise<void> | undefined;

  const launch = async (): Promise<Worker> => {
    const started = new Worker(workerFile, {
      workerData: { directory, socket: join(host, ".s.PGSQL.5432") },
      stderr: true,
    });
    started.stderr.resume();
    await once(started, "message");
    return started.on("error", onError).once("exit", () => void restart());
  };
  const relaunch = async (): Promise<void> => {
    await worker.terminate();
    while (!isStopping) {
      try {
        worker = await launch();
        return;
      } catch (error) {
        onError(error);
        await setTimeout(2000);
      }
    }
  };
  const restart = (): Promise<void> => {
    restarting ??= relaunch().finally(() => {
      restarting = undefined;
    });
    return restarting;
  };

  let worker = await launch();
  return {
    host,
    restart,
    async stop() {
      isStopping = true;
      await restarting;
      worker.postMessage("stop");
      if (worker.threadId >= 0)
        await Promise.race([once(worker, "exit"), setTimeout(10_000, undefined, { ref: false })]);
      await worker.terminate();
      rmSync(host, { recursive: true, force: true });
    },
  };
}
