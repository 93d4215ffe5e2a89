import { rmSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { SCRATCH } from "@/tests/support/scratch";
import { calls } from "./calls";
import { changes } from "./changes";
import { files, start } from "./files";
import { fixes } from "./fixes";
import { live } from "./live";
import { organization } from "./organization";
import { pages } from "./pages";
import { preview } from "./preview";
import type { Result } from "./result";
import { lineOf } from "./result";
import { roots } from "./roots";
import { rules } from "./rules";
import { states } from "./states";
import { storage } from "./storage";
import { unchanged } from "./unchanged";

const USUAL = { unchanged, storage, states, rules, start, files, roots, fixes, live, calls, pages };
/** These set up 2,000 accounts, so they run only when they are named. */
const PARTS: Record<string, () => AsyncIterable<Result>> = { ...USUAL, changes, organization, preview };

const asked = process.argv.slice(2);
const stray = asked.find((name) => !(name in PARTS));
if (stray) throw new Error(`There is no benchmark "${stray}". Choose from ${Object.keys(PARTS).join(", ")}.`);

console.log(
  `${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
console.log("| Work | Measured | Against | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- |");
for (const [name, part] of Object.entries(PARTS))
  if (asked.length === 0 ? name in USUAL : asked.includes(name))
    for await (const result of part()) console.log(lineOf(result));
rmSync(SCRATCH, { recursive: true, force: true });
