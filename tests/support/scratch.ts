import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const SCRATCH = resolve(".cache/scratch");

export function scratch(files: Record<string, string | Uint8Array> = {}): string {
  const parent = process.env.TEST_SCRATCH ?? SCRATCH;
  mkdirSync(parent, { recursive: true });
  let directory = mkdtempSync(join(parent, "t-"));
  // Code lies in a repository of its own. Otherwise `fix` would read this whole checkout, and other tests' files in it.
  if (Object.keys(files).some((name) => name.endsWith(".tf"))) {
    mkdirSync(join(directory, ".git"));
    directory = mkdtempSync(join(directory, "t-"));
  }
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
  // Another run may have made it meanwhile.
  if (!existsSync(EMPTY_DATABASE)) renameSync(unfinished, EMPTY_DATABASE);
}

export function scratchWithDatabase(): string {
  const directory = scratch();
  if (existsSync(EMPTY_DATABASE)) cpSync(EMPTY_DATABASE, join(directory, "db"), { recursive: true });
  return directory;
}
