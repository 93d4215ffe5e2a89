// SARIF 2.1.0, for code scanning.

import { posix } from "node:path";
import { pick } from "@/lib/base/collections";
import { capitalised } from "@/lib/base/words";
import type { Report, ReportedFinding } from "@/lib/model/findings/report";
import type { Verdict } from "@/lib/model/findings/verdicts";
import { VERDICT_MEANINGS } from "@/lib/model/findings/verdicts";
import type { Chunks } from "./summary";
import { factsOf, headlineOf } from "./summary";

const LEVELS: Record<Verdict, string> = {
  broken: "error",
  missing: "error",
  drift: "warning",
  unmanaged: "warning",
  phantom: "warning",
  pending: "note",
  unknown: "note",
  notice: "note",
};

/** A message takes square brackets for a link, and curly ones for a placeholder. */
const plain = (text: string): string => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

/** Code scanning refuses a result without a file, so one that has no line is put on its state. */
function placeOfResult({ location, state = "aws", resource }: ReportedFinding, codeFolder: string): object {
  const path = location ? posix.join(codeFolder, location.file) : state;
  return {
    physicalLocation: {
      artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
      region: { startLine: location?.line ?? 1 },
    },
    logicalLocations: [{ fullyQualifiedName: resource, kind: "resource" }],
  };
}

const resultOf = (finding: ReportedFinding, codeFolder: string): object => ({
  ruleId: finding.rule,
  level: LEVELS[finding.verdict],
  message: { text: plain([finding.summary, finding.fix].filter(Boolean).join(" ")) },
  locations: [placeOfResult(finding, codeFolder)],
  partialFingerprints: { "fleetdiff/v1": finding.fingerprint },
  suppressions: finding.ignored === undefined ? undefined : [{ kind: "external", justification: finding.ignored }],
  properties: pick(finding, "verdict", "severity", "account", "region", "attribute"),
});

export async function* writeSarif({ head, findings, codeFolder = "" }: Report): Chunks {
  const verdicts = new Map<string, Verdict>();
  yield '{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"results":[';
  for await (const finding of findings) {
    yield `${verdicts.size > 0 ? "," : ""}\n${JSON.stringify(resultOf(finding, codeFolder))}`;
    verdicts.set(finding.rule, finding.verdict);
  }
  const rules = [...verdicts].map(([id, verdict]) => ({
    id,
    shortDescription: { text: capitalised(id.replaceAll("-", " ")) },
    fullDescription: { text: `${capitalised(verdict)}: ${VERDICT_MEANINGS[verdict]}` },
    defaultConfiguration: { level: LEVELS[verdict] },
  }));
  const notes = [headlineOf(head), ...factsOf(head).map((fact) => fact.join(": "))];
  const invocation = {
    executionSuccessful: true,
    toolExecutionNotifications: notes.map((note) => ({ level: "note", message: { text: plain(note) } })),
  };
  yield `\n],"tool":${JSON.stringify({ driver: { name: "fleetdiff", rules } })},"invocations":[${JSON.stringify(invocation)}]}]}\n`;
}
