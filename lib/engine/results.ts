// What a check says. There is a word for every way out of one, so that silence never stands for any.

import { extended, pick } from "@/lib/base/collections";
import type { Reference } from "@/lib/catalog/references";
import type { ListingKind, Unread } from "@/lib/model/aws/lookups";
import type { Finding } from "@/lib/model/findings/finding";
import type { UnknownKind } from "@/lib/model/findings/outcome";
import type { Remedy } from "@/lib/model/findings/remedy";
import type { Severity, Verdict } from "@/lib/model/findings/verdicts";
import type { Target } from "./resource";

type Wording =
  | "attribute"
  | "evidence"
  | "values"
  | "fix"
  | "snippet"
  | "lastResort"
  | "affects"
  | "cause"
  | "failure"
  | "witness"
  | "repairedByPlan";

export interface RuleFacts {
  /** Public: reports, ignore rules and fingerprints hold it. */
  name: string;
  verdict: Verdict;
  severity: Severity;
  meaning: string;
  /** What must hold, as Readiness lists it. */
  title?: string;
}

/** What a result is about, where that is not simply the whole resource as AWS has it. */
export interface About {
  target?: Target;
  attributeKey?: string;
  /** `plan` for a check that is made because of the plan. */
  origin?: Finding["origin"];
  /** The groups and fleets whose next launch it bears on. */
  launchers?: Target[];
  reference?: Pick<Reference, "to" | "value" | "template">;
  /** Why no report shows it: another result says the same, or nobody asked. */
  unreported?: string;
}

/** What a rule says is wrong. Its identity, its place and the guard against secrets are added by `findingOf`. */
export interface Problem extends About, Partial<Pick<Finding, Wording>> {
  target: Target;
  summary: string;
  /** Empty where there are some, but they were not asked for. */
  remedies?: Remedy[];
  /** The address of the resource whose code sets the value, if not the target's. */
  setBy?: string;
  severity?: Severity;
  /** Set when it is reported in another rule's name, as a warning is. */
  rule?: RuleFacts;
  /** The values at fault in a launch, each with what is wrong with it. */
  faults?: { value: string; problem: string; isWarning?: boolean }[];
  /** AWS starts no instance. Other faults start one that cannot work. */
  stopsLaunch?: boolean;
  /** All that the rule read can never change, such as a version's values and an image's architecture. */
  isImmutable?: boolean;
  /** The keys of the launchers that can launch all the same. */
  spared?: string[];
  /** Advice that depends on what the other checks of the resource found. */
  advise?(others: Result[]): Partial<Problem>;
}

export type Failed = Problem & { outcome: "failed" };
export type Passed = About & { outcome: "passed"; isUnused?: boolean };
export type NotApplicable = About & { outcome: "not-applicable"; reason?: string };
export interface Unknown extends About {
  outcome: "unknown";
  kind: UnknownKind;
  reason: string;
  /** The name by which a person accepts it: the IAM action, if that is what it lacks. */
  gap?: string;
  action?: string;
  /** It leaves open whether the plan breaks something. What has the origin `plan` always does. */
  concernsPlan?: boolean;
  /** Set when a whole resource could not be compared. That is a finding, where other checks are only listed. */
  problem?: Problem;
}

export type Result = Passed | Failed | Unknown | NotApplicable;
/** An empty list would say nothing, so it does not compile. */
export type Results = Result | [Result, ...Result[]];

/** The same result, said of something in particular. */
export const saidOf = <Given extends Result>(result: Given, about: Partial<Given> | About): Given =>
  extended(result, about) as Given;

const PASSED: Passed = { outcome: "passed" };
const UNUSED: Passed = { outcome: "passed", isUnused: true };
const NOT_APPLICABLE: NotApplicable = { outcome: "not-applicable" };

export const passed = (): Passed => PASSED;
/** The setting that the rule is about is not set. That repairs a fault in it, and is not worth listing. */
export const unused = (): Passed => UNUSED;
export const failed = (problem: Problem): Failed => extended(problem, { outcome: "failed" as const });
/** A finding that it ends is closed with this reason, and does not count as repaired. */
export const notApplicable = (reason?: string): NotApplicable =>
  reason ? { outcome: "not-applicable", reason } : NOT_APPLICABLE;

export const cannotKnow = (reason: string): Unknown => ({ outcome: "unknown", kind: "cannot-know", reason });
/** The gap of a planned value that was not shown. */
export const SENSITIVE_VALUES = "sensitive-values";
export const notInPlan = (why: NonNullable<Unread["inPlan"]>, reason: string): Unknown =>
  why === "hidden" ? unknown({ gap: SENSITIVE_VALUES, reason }) : cannotKnow(reason);
/** For a listing that was not read, or another input that would tell. */
export function unknown(lack: Unread | { gap: string; reason: string }): Unknown {
  if ("inPlan" in lack && lack.inPlan) return notInPlan(lack.inPlan, lack.reason);
  const action = "listing" in lack ? lack.listing.action : undefined;
  return { outcome: "unknown", kind: "not-read", reason: lack.reason, action, gap: "gap" in lack ? lack.gap : action };
}
/** For an answer that was saved without a field that AWS always sends. */
export const lacking = (listing: ListingKind<never>, what: string): Unknown =>
  unknown({
    status: "unread",
    listing: listing as ListingKind,
    reason: `The listing of ${listing.noun} does not give ${what} (${listing.action}). Scan or export again.`,
  });

/** An unknown that is a finding too, in the name of a rule whose verdict is `unknown`. */
export const asFinding = (result: Unknown, problem: Problem): Unknown => ({
  ...result,
  ...pick(problem, "target", "origin"),
  attributeKey: problem.attributeKey ?? problem.attribute,
  problem,
});

/** `otherwise` says what it means that there are none. */
export const orElse = (results: Result[], otherwise: Result): Results =>
  results.length > 0 ? (results as Results) : otherwise;
export const passedUnless = (results: Result[]): Results => orElse(results, PASSED);
export const listOfResults = (results: Results): Result[] => (Array.isArray(results) ? results : [results]);
