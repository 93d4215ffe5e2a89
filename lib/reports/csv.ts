import { stringify } from "csv-stringify/sync";
import type { Report } from "@/lib/model/findings/report";
import { HEADERS, rowOf } from "./columns";
import { type Chunks, factsOf, headlineOf } from "./summary";

export const csvLine = (cells: string[]): string =>
  stringify([cells], { escape_formulas: true, record_delimiter: "windows", quoted_match: /[\r\n]/ });

/** One row a finding, so that it loads as a table. What the report covers is in the last column of the first row. */
export async function* writeCsv({ head, findings }: Report): Chunks {
  // Without the mark, Excel reads UTF-8 as a local code page.
  yield `\uFEFF${csvLine([...HEADERS, "report"])}`;
  let about = [headlineOf(head), ...factsOf(head).map(([label, value]) => `${label}: ${value}`)]
    .join(" | ")
    .slice(0, 32_000);
  for await (const finding of findings) {
    yield csvLine([...rowOf(finding), about]);
    about = "";
  }
  // Only a whole report that is in sync may pass for an empty table.
  if (about && (head.part || head.status !== "in-sync")) yield csvLine([...HEADERS.map(() => ""), about]);
}
