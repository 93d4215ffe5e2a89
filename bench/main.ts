import "@/tests/support/setup";
import { rmSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { SCRATCH } from "@/tests/support/scratch";
import { calls } from "./calls";
import { files } from "./files";
import { live } from "./live";
import { pages } from "./pages";
import { lineOf, type Result } from "./result";
import { scans } from "./scans";
import { storage } from "./storage";

const PARTS: Record<string, () => AsyncIterable<Result>> = { live, calls, files, storage, scans, pages };
const asked = process.argv.slice(2);
const stray = asked.find((name) => !(name in PARTS));
if (stray) throw new Error(`There is no benchmark "${stray}". Choose from ${Object.keys(PARTS).join(", ")}.`);

console.log(
  `${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
console.log("| Work | Measured | Against | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- |");
for (const [name, part] of Object.entries(PARTS))
  if (asked.length === 0 || asked.includes(name)) for await (const result of part()) console.log(lineOf(result));
rmSync(SCRATCH, { recursive: true, force: true });
