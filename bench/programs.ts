// The programs that a benchmark can run: this checkout's, and the last release.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { offlineEnv } from "@/tests/support/env";
import { BIN } from "@/tests/support/program";

export interface Program {
  name: string;
  command: string[];
  /** In SQL: its accounts, with their status. */
  accounts: string;
}

export const THIS_PROGRAM: Program = {
  name: "This checkout",
  command: [process.execPath, BIN],
  accounts: '"Account" JOIN "AccountStatus" USING (id)',
};

const RELEASED = "eb3d65d";

/** It is built from git's history, once. */
export function releasedProgram(): Program {
  const cwd = resolve(".cache", RELEASED);
  if (!existsSync(cwd)) {
    mkdirSync(cwd, { recursive: true });
    execFileSync("tar", ["-x"], { cwd, input: execFileSync("git", ["archive", RELEASED], { maxBuffer: 2 ** 30 }) });
  }
  execFileSync("npm", ["run", "build"], { cwd, env: offlineEnv(), stdio: ["ignore", "ignore", "inherit"] });
  return { name: RELEASED, command: [process.execPath, join(cwd, "bin/fleetdiff.js")], accounts: '"Account"' };
}
