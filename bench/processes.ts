// Time and peak memory of whole processes, on Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { offlineEnv } from "@/tests/support/env";
import { BIN } from "@/tests/support/program";
import { scratch } from "@/tests/support/scratch";
import { median } from "./result";

export interface Command {
  argv: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** Throws unless the output is right. */
  verify?(stdout: string): void;
}

export interface Cost {
  ms: number;
  mebibytes: number;
}

export const checkWith = (...flags: string[]): string[] => [process.execPath, BIN, "check", ...flags, "--format=json"];

/** Terraform's provider is a second process, so a tree's memory is sampled and added up. */
function kibibytesUnder(pid: string): number {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [])
      .reduce((sum, child) => sum + kibibytesUnder(child), own);
  } catch {
    // It ended between two reads.
    return 0;
  }
}

async function costOf({ argv, env, cwd, verify }: Command): Promise<Cost> {
  const directory = scratch();
  const [usage, output] = [join(directory, "usage"), join(directory, "output")];
  const stdout = openSync(output, "w");
  const started = performance.now();
  const child = spawn("/usr/bin/time", ["-q", "-f", "%M", "-o", usage, ...argv], {
    cwd,
    env: offlineEnv(env),
    stdio: ["ignore", stdout, "inherit"],
  });
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, kibibytesUnder(String(child.pid)));
  }, 50);
  const [status] = await once(child, "close");
  const ms = performance.now() - started;
  clearInterval(sampler);
  closeSync(stdout);
  if (status !== 0 && status !== 2) throw new Error(`${argv.join(" ")} ended with ${status}.`);
  verify?.(readFileSync(output, "utf8"));
  return { ms, mebibytes: Math.max(peak, Number(readFileSync(usage, "utf8"))) / 1024 };
}

/** Medians. The commands take turns, so that a slow minute of the machine falls on all of them. */
export async function compare<Name extends string>(
  rounds: number,
  commands: Record<Name, Command>,
): Promise<Record<Name, Cost>> {
  const runs = Object.entries<Command>(commands).map(([name, command]) => ({ name, command, costs: [] as Cost[] }));
  for (let round = 0; round < rounds; round++) for (const { command, costs } of runs) costs.push(await costOf(command));
  return Object.fromEntries(
    runs.map(({ name, costs }) => [
      name,
      { ms: median(costs.map(({ ms }) => ms)), mebibytes: median(costs.map(({ mebibytes }) => mebibytes)) },
    ]),
  ) as Record<Name, Cost>;
}
