import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** Emptied at the start of each run. */
export const SCRATCH = resolve(".cache/scratch");

export function scratch(files: Record<string, string | Uint8Array> = {}): string {
  mkdirSync(SCRATCH, { recursive: true });
  const directory = mkdtempSync(join(SCRATCH, "t-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

/** Making one takes longer than most tests, so they start from a copy. The tests of a first start do not. */
const EMPTY_DATABASE = resolve(
  `.cache/empty-database-${JSON.parse(readFileSync("node_modules/@electric-sql/pglite/package.json", "utf8")).version}`,
);

export async function prepareEmptyDatabase(): Promise<void> {
  if (existsSync(EMPTY_DATABASE)) return;
  const unfinished = scratch();
  const { PGlite } = await import("@electric-sql/pglite");
  await (await PGlite.create(unfinished)).close();
  renameSync(unfinished, EMPTY_DATABASE);
}

export function scratchWithDatabase(): string {
  const directory = scratch();
  if (existsSync(EMPTY_DATABASE)) cpSync(EMPTY_DATABASE, join(directory, "db"), { recursive: true });
  return directory;
}
