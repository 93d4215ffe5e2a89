import { setImmediate } from "node:timers/promises";
import type { Report } from "@/lib/model/findings/report";
import { GREY, PdfPages } from "./pdf-pages";
import { type Chunks, detailsOf, factsOf, headlineOf, placeOf, VERDICT_COLOURS } from "./summary";

export async function* writePdf({ head, findings }: Report): Chunks {
  const pages = new PdfPages("fleetdiff report");
  const columns = [70, pages.width - 70];
  pages.line("fleetdiff report", { font: "bold", size: 18, gap: 6 });
  pages.line(headlineOf(head), { size: 10, gap: 10 });
  pages.facts(factsOf(head));
  for await (const finding of findings) {
    pages.doc.y += 6;
    pages.reserve(80);
    pages.rule();
    pages.row([finding.verdict, finding.resource], columns, {
      font: "bold",
      size: 8.5,
      colours: [VERDICT_COLOURS[finding.verdict]],
    });
    pages.row(
      [finding.severity, [finding.attributeKey, finding.rule, placeOf(finding)].filter(Boolean).join(" · ")],
      columns,
      { size: 7, colours: [GREY, GREY], gap: 4 },
    );
    pages.row(["", finding.summary], columns, { size: 8.5, gap: 4 });
    pages.facts(detailsOf(finding));
    yield* pages.drain();
    // Laying out text is slow, and a server has pages to answer meanwhile.
    await setImmediate();
  }
  yield* pages.end();
}
