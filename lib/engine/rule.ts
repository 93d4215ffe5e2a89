import type { Finding, NotChecked } from "@/lib/model/findings/finding";
import type { Remedy } from "@/lib/model/findings/remedy";
import type { Severity, Verdict } from "@/lib/model/findings/verdicts";
import type { Workspace } from "@/lib/model/terraform/inputs";
import type { Comparison } from "./comparison";
import type { Estate } from "./estate";
import type { Target } from "./resource";

type Wording =
  | "attribute"
  | "attributeKey"
  | "evidence"
  | "values"
  | "fix"
  | "snippet"
  | "lastResort"
  | "affects"
  | "cause"
  | "obstacle"
  | "origin"
  | "repairedByPlan"
  | "concernsPlan";

/** What a rule says is wrong. Its identity, its place and the guard against secrets are added by `findingOf`. */
export interface Problem extends Partial<Pick<Finding, Wording>> {
  target: Target;
  summary: string;
  /** Empty where there are some, but they were not asked for. */
  remedies?: Remedy[];
  /** The address of the resource whose code sets the value, if not the target's. */
  setBy?: string;
  severity?: Severity;
  /** Set when a rule speaks in another's name, as when it could not read what it needs. */
  rule?: RuleFacts;
}

/** A check that could not be made, where that is no `unknown`. */
export interface Unchecked {
  target: Target;
  /** `check` is by default the rule's name. */
  notChecked: Pick<NotChecked, "reason" | "action"> & { check?: string };
}

/** A part of a state that the rule has no means to check. It is neither reported nor passed. */
export interface Skipped {
  target: Target;
  skipped: string;
}

export type Outcome = Problem | Unchecked | Skipped;
export const isProblem = (outcome: Outcome): outcome is Problem => "summary" in outcome;

export interface RuleFacts {
  /** Public: reports, ignore rules and fingerprints hold it. */
  name: string;
  verdict: Verdict;
  severity: Severity;
  meaning: string;
}

/** A check gives no outcome when it passed, and `undefined` when there was nothing for it to check. */
export interface Rule extends RuleFacts {
  /** It looks things up that are read on demand. Launch rules always do. */
  readsOnDemand?: boolean;
  check?(comparison: Comparison): Outcome[] | undefined;
  /** Of a finding whose check now passes: why that is no repair. */
  whyNotRepaired?(comparison: Comparison, finding: Finding): string | undefined;
  checkState?(estate: Estate, workspace: Workspace): Outcome[] | undefined;
  checkAccount?(estate: Estate): Outcome[] | undefined;
}
