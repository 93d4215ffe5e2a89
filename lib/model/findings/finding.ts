import { byText } from "@/lib/base/collections";
import type { ListingKind, ListingStatus } from "../aws/inventory";
import type { PlanAction } from "../terraform";
import { type RuleName, SEVERITIES, type Severity, VERDICTS, type Verdict } from "./verdicts";

export interface Finding {
  /** The Terraform address, or the AWS identifier of what is in no state. */
  resource: string;
  type: string;
  verdict: Verdict;
  rule: RuleName;
  severity: Severity;
  /** Dotted, with positions. */
  attribute?: string;
  /** The attribute keyed by device or tag name, which survives reordering. */
  attributeKey?: string;
  summary: string;
  evidence: string[];
  values: { state?: string; aws?: string; plan?: string };
  fix?: string;
  /** HCL or a command to copy. */
  snippet?: string;
  /** The `ignore_changes` line, where one is defensible. */
  lastResort?: string;
  /** Groups and fleets further up the chain. */
  affects: string[];
  /** Shared by findings that have one cause. */
  cause?: string;
  /** `plan` when it would not exist without the plan. */
  origin: "live" | "plan";
  account?: string;
  region?: string;
  awsId?: string;
  state?: string;
  /** Identifies the resource within its account. */
  resourceKey: string;
  tags: Record<string, string>;
  fingerprint: string;
  valuesDigest: string;
}

export interface Gap {
  kind: ListingKind;
  region: string;
  status: ListingStatus;
  action: string;
  reason: string;
  /** The listing only adds evidence. */
  optional: boolean;
}

export interface ChangeVerdict {
  address: string;
  type: string;
  resourceKey: string;
  action: PlanAction;
  verdict: "phantom" | "pending" | "unknown";
  /** For a replacement: nothing that forces it is real. */
  needlessReplacement: boolean;
  destroysFirst: boolean;
  followers: string[];
}

export interface PlanVerdict {
  workspace: string;
  name: string;
  state: string;
  headline: string;
  changes: ChangeVerdict[];
  otherChanges: number;
}

export interface Reconciliation {
  findings: Finding[];
  gaps: Gap[];
  plans: PlanVerdict[];
  /** Resources set against AWS. */
  checked: number;
  /** Resources that no state claims, where they are not reported one by one. */
  unclaimed: number;
}

type Ranked = Pick<Finding, "verdict" | "severity">;
export const rankOf = ({ verdict, severity }: Ranked): number =>
  VERDICTS.indexOf(verdict) * 10 + SEVERITIES.indexOf(severity);

export const worstFirst = (a: Finding, b: Finding): number =>
  rankOf(a) - rankOf(b) ||
  byText(a.resource, b.resource) ||
  byText(a.attributeKey ?? "", b.attributeKey ?? "") ||
  byText(a.fingerprint, b.fingerprint);

export type Counts = Partial<Record<Verdict, number>>;

export function countByVerdict(findings: Iterable<{ verdict: string }>): Counts {
  const counts: Counts = {};
  for (const { verdict } of findings) counts[verdict as Verdict] = (counts[verdict as Verdict] ?? 0) + 1;
  return counts;
}
