import type { ReportedFinding } from "@/lib/model/findings/report";

type Column = [header: string, width: number, read: (finding: ReportedFinding) => string | undefined];

/** Shared by CSV and XLSX. Programs read these headers, so a new column goes at the end. */
export const COLUMNS: Column[] = [
  ["verdict", 12, (finding) => finding.verdict],
  ["severity", 10, (finding) => finding.severity],
  ["account", 15, (finding) => finding.account],
  ["region", 14, (finding) => finding.region],
  ["resource", 48, (finding) => finding.resource],
  ["attribute", 28, (finding) => finding.attribute],
  ["rule", 28, (finding) => finding.rule],
  ["summary", 70, (finding) => finding.summary],
  ["state_value", 24, (finding) => finding.values.state],
  ["aws_value", 24, (finding) => finding.values.aws],
  ["plan_value", 24, (finding) => finding.values.plan],
  ["fix", 60, (finding) => finding.fix],
  ["affects", 24, (finding) => finding.affects.join(", ")],
  ["aws_id", 28, (finding) => finding.awsId],
  ["state", 24, (finding) => finding.state],
  [
    "tags",
    30,
    (finding) =>
      Object.entries(finding.tags)
        .map(([key, value]) => `${key}=${value}`)
        .join("; "),
  ],
  ["first_seen", 24, (finding) => finding.firstSeen],
  ["review", 24, (finding) => finding.review],
  ["ignored", 24, (finding) => finding.ignored],
  ["closed", 24, (finding) => finding.closed],
  ["fingerprint", 18, (finding) => finding.fingerprint],
];

export const HEADERS = COLUMNS.map(([header]) => header);
export const rowOf = (finding: ReportedFinding): string[] => COLUMNS.map(([, , read]) => read(finding) ?? "");
