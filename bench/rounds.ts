// Worker processes, and what a round of scans costs them, the server and PostgreSQL.

import type { Launched } from "@/tests/support/program";
import { launch } from "@/tests/support/program";
import type { Watcher } from "./installation";
import { cpuMsOf, mebibytesOf, pidOfPostgres } from "./meters";
import type { Program } from "./programs";

export class Workers {
  readonly running: Launched[] = [];
  private cpuMsOfKilled = 0;

  constructor(
    private readonly env: Record<string, string | undefined>,
    private readonly program: Program,
  ) {}

  start(): void {
    this.running.push(launch(["worker"], this.env, this.program.command));
  }

  async killOne(): Promise<void> {
    const worker = this.running.shift();
    this.cpuMsOfKilled += cpuMsOf(worker?.child.pid);
    await worker?.stop("SIGKILL");
  }

  cpuMs(): number {
    return this.running.reduce((sum, { child }) => sum + cpuMsOf(child.pid), this.cpuMsOfKilled);
  }

  async stop(): Promise<void> {
    await Promise.all(this.running.splice(0).map((worker) => worker.stop()));
  }
}

export interface RoundMeter {
  /** Prints one line about the round, and gives its milliseconds. */
  measure(name: string, round: () => Promise<void>): Promise<number>;
}

export async function roundMeter(server: Launched, workers: Workers, database: Watcher): Promise<RoundMeter> {
  const postgres = await pidOfPostgres();
  async function readings(): Promise<Record<string, number>> {
    const [size] = await database.query("SELECT pg_database_size(current_database()) AS bytes");
    return {
      "s in all": performance.now() / 1000,
      "s of CPU in the workers": workers.cpuMs() / 1000,
      "in the server": cpuMsOf(server.child.pid) / 1000,
      "in PostgreSQL": cpuMsOf(postgres) / 1000,
      "in the stand-in": (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
      "MB more on disk": Number(size?.bytes) / 1e6,
    };
  }

  return {
    async measure(name, round) {
      let peak = 0;
      const sampler = setInterval(() => {
        peak = Math.max(peak, ...workers.running.map(({ child }) => mebibytesOf(child.pid)));
      }, 250);
      const before = await readings();
      await round().finally(() => clearInterval(sampler));
      const after = await readings();
      const used = Object.entries(after).map(([what, value]) => `${Math.round(value - (before[what] ?? 0))} ${what}`);
      const size = Math.round(after["MB more on disk"] ?? 0);
      console.error(`${name}: ${used.join(", ")} (now ${size}). At most ${Math.round(peak)} MiB in a worker.`);
      return 1000 * (Number(after["s in all"]) - Number(before["s in all"]));
    },
  };
}
