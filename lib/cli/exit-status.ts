import { InputError } from "@/lib/base/errors";
import type { Finding } from "@/lib/model/findings/finding";
import type { ReportHead } from "@/lib/model/findings/report";
import { ALARM_VERDICTS } from "@/lib/model/findings/verdicts";

export const EXIT = { inSync: 0, error: 1, findings: 2, incomplete: 3 } as const;

export const FAIL_ON = [...ALARM_VERDICTS, "plan-broken", "unknown", "not-checked", "none"];

export function parseFailOn(text: string | undefined): Set<string> {
  const chosen = text
    ?.toLowerCase()
    .split(",")
    .map((word) => word.trim()) ?? [...ALARM_VERDICTS, "unknown"];
  const stray = chosen.find((word) => !FAIL_ON.includes(word));
  if (stray !== undefined)
    throw new InputError(`--fail-on does not take "${stray}". Choose from ${FAIL_ON.join(", ")}.`);
  return new Set(chosen);
}

export function exitStatusOf(
  { head, findings }: { head: ReportHead; findings: Finding[] },
  failOn: Set<string>,
): number {
  const isGate = failOn.has("plan-broken");
  const fails = ({ verdict, origin }: Finding): boolean =>
    failOn.has(verdict) || (isGate && verdict === "broken" && origin === "plan");
  if (findings.some((finding) => finding.verdict !== "unknown" && fails(finding))) return EXIT.findings;
  // The gate fails closed: a plan that could not be judged has not passed.
  const isPlanOpen = isGate && findings.some(({ concernsPlan }) => concernsPlan);
  const isUnknown = failOn.has("unknown") && head.status !== "in-sync" && (head.checked === 0 || findings.some(fails));
  const isShort = failOn.has("not-checked") && head.notChecked.length > 0;
  return isPlanOpen || isUnknown || isShort ? EXIT.incomplete : EXIT.inSync;
}
