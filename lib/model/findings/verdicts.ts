export const VERDICTS = ["broken", "missing", "drift", "unmanaged", "pending", "phantom", "unknown", "notice"] as const;
export type Verdict = (typeof VERDICTS)[number];
export const SEVERITIES = ["critical", "high", "medium", "low", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const VERDICT_MEANINGS: Record<Verdict, string> = {
  broken:
    "Cannot work as written: it refers to something that is gone or cannot serve, or holds a value that AWS rejects.",
  missing: "In the state, gone from AWS.",
  drift: "AWS differs from the state in something that Terraform owns.",
  unmanaged: "In AWS, in no state, and owned by no other controller.",
  pending: "The plan shows a change that is real and not applied yet.",
  phantom: "The plan shows a change, but AWS already is what the plan asks for.",
  unknown: "Could not be checked, because an input is absent or was refused.",
  notice: "Worth knowing, nothing to repair.",
};

export const isAlarm = (verdict: string): boolean => verdict !== "notice" && verdict !== "unknown";
export const ALARM_VERDICTS = VERDICTS.filter(isAlarm);
