import writeXlsxFile, { type Row, type Sheet } from "write-excel-file/node";
import type { Report } from "@/lib/model/report";
import { COLUMNS, HEADERS, rowOf } from "./columns";
import { type Chunks, factsOf, headlineOf } from "./summary";

const LONGEST_CELL = 32_767;

/** Typed as a string, a cell is never a formula. */
const cell = (value: string | number) =>
  typeof value === "number" ? { type: Number, value } : { type: String, value: value.slice(0, LONGEST_CELL) };

export function sheetOf(name: string, headers: string[], rows: (string | number)[][], widths: number[]): Sheet<never> {
  const heading: Row = headers.map((value) => ({ value, fontWeight: "bold" }));
  return {
    sheet: name,
    data: [heading, ...rows.map((row) => row.map(cell))],
    columns: widths.map((width) => ({ width })),
    stickyRowsCount: 1,
  };
}

export async function* workbook(sheets: Sheet<never>[]): Chunks {
  yield await writeXlsxFile(sheets).toBuffer();
}

export async function* writeXlsx({ head, findings }: Report): Chunks {
  const rows: string[][] = [];
  for await (const finding of findings) rows.push(rowOf(finding));
  yield* workbook([
    sheetOf(
      "Findings",
      HEADERS,
      rows,
      COLUMNS.map(([, width]) => width),
    ),
    sheetOf("About", ["Result", headlineOf(head)], factsOf(head), [14, 140]),
  ]);
}
