import { InputError } from "@/lib/base/errors";
import type { Finding } from "@/lib/model/findings/finding";
import { ALARM_VERDICTS } from "@/lib/model/findings/verdicts";

export const EXIT = { inSync: 0, error: 1, findings: 2, incomplete: 3 } as const;

export const FAIL_ON = [...ALARM_VERDICTS, "plan-broken", "unknown", "none"];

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

export function exitStatusOf(findings: Finding[], failOn: Set<string>): number {
  const failing = findings.filter(
    ({ verdict, origin }) =>
      failOn.has(verdict) || (verdict === "broken" && origin === "plan" && failOn.has("plan-broken")),
  );
  if (failing.length === 0) return EXIT.inSync;
  return failing.every(({ verdict }) => verdict === "unknown") ? EXIT.incomplete : EXIT.findings;
}
