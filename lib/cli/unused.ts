import { pick } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { demandsOfUnused } from "@/lib/engine/housekeeping/demands";
import type { UnusedFilter, UnusedKind, UnusedReport } from "@/lib/model/findings/unused";
import { unusedReport } from "@/lib/model/findings/unused";
import { days } from "@/lib/model/installation/filters";
import { unusedOfReading } from "@/lib/pipeline/unused";
import { unusedAsText, writeUnused } from "@/lib/reports/unused";
import { EXIT } from "./exit-status";
import type { QuestionOptions } from "./questions";
import { placeInWords, readWholeAccount, serverAskedFor } from "./questions";
import { say } from "./say";
import type { Server } from "./server";
import { ask, notFleetdiff } from "./server";

export interface UnusedOptions extends QuestionOptions {
  format: "text" | "json" | "csv";
  kind?: UnusedKind;
  olderThan?: string;
}

function filterOf({ kind, olderThan }: UnusedOptions): UnusedFilter {
  const age = days.optional().safeParse(olderThan);
  if (!age.success) throw new InputError("--older-than takes a whole number of days, such as 90.");
  return { kind, olderThan: age.data };
}

async function fromAws(options: UnusedOptions, filter: UnusedFilter): Promise<UnusedReport> {
  const { inventory, enabled, skipped } = await readWholeAccount(options, demandsOfUnused);
  for (const note of skipped) say(note);
  return unusedReport(unusedOfReading(inventory, enabled), placeInWords(inventory), filter, new Date());
}

async function fromServer(server: Server, options: UnusedOptions): Promise<UnusedReport> {
  const query = pick(options, "account", "kind", "olderThan");
  const report = await ask<UnusedReport>(server, "/reports/unused", { query });
  if (!Array.isArray(report.items) || !Array.isArray(report.blindSpots) || !report.counts) throw notFleetdiff(server);
  return report;
}

export async function runUnused(options: UnusedOptions): Promise<number> {
  const [filter, server] = [filterOf(options), serverAskedFor(options)];
  const report = await (server ? fromServer(server, options) : fromAws(options, filter));
  if (options.format === "text") process.stdout.write(unusedAsText(report));
  else for await (const chunk of writeUnused(report, options.format)) process.stdout.write(chunk);
  if (report.counts.unused > 0) return EXIT.findings;
  return report.counts.unknown + report.blindSpots.length > 0 ? EXIT.incomplete : EXIT.inSync;
}
