import { pick } from "@/lib/base/collections";
import { csvLine } from "./csv";
import type { Chunks } from "./summary";

const COLUMNS = ["at", "actor", "action", "target", "detail", "outcome"] as const;
type Entry = { id: string; at: Date } & Record<Exclude<(typeof COLUMNS)[number], "at">, string>;

export async function* writeAudit(entries: AsyncIterable<Entry>, format: "csv" | "json"): Chunks {
  yield format === "csv" ? `\uFEFF${csvLine([...COLUMNS])}` : '{"items":[';
  let separator = "";
  for await (const entry of entries) {
    const row = { ...pick(entry, "id", ...COLUMNS), at: entry.at.toISOString() };
    yield format === "csv" ? csvLine(COLUMNS.map((column) => row[column])) : `${separator}\n${JSON.stringify(row)}`;
    separator = ",";
  }
  if (format === "json") yield "\n]}\n";
}
