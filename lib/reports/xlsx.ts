import type { Report } from "@/lib/model/findings/report";
import { COLUMNS, HEADERS, rowOf } from "./columns";
import { type Chunks, factsOf, headlineOf } from "./summary";
import { workbook } from "./workbook";

export function writeXlsx({ head, findings }: Report): Chunks {
  async function* rows(): AsyncGenerator<string[]> {
    for await (const finding of findings) yield rowOf(finding);
  }
  return workbook([
    { name: "Findings", headers: HEADERS, rows: rows(), widths: COLUMNS.map(([, width]) => width) },
    { name: "About", headers: ["Result", headlineOf(head)], rows: factsOf(head), widths: [14, 140] },
  ]);
}
