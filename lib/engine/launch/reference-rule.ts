// What the rules about references share: each says what is wrong with one reference, and this says where and for whom.

import { groupBy, pick, remembered, sole, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { capitalised, listed } from "@/lib/base/words";
import type { Reference } from "@/lib/catalog/references";
import { referencesOf } from "@/lib/catalog/references";
import { typeNamed } from "@/lib/catalog/types";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { ec2Fleet } from "@/lib/catalog/types/ec2-fleet";
import { spotFleet } from "@/lib/catalog/types/spot-fleet";
import { lastSegment } from "@/lib/model/aws/arn";
import type { Lookup, Lookups, Referent, Unread } from "@/lib/model/aws/lookups";
import type { PlannedChange } from "@/lib/model/terraform/inputs";
import type { Comparison } from "../comparison";
import { sharedAnalysis } from "../comparison";
import type { Estate } from "../estate";
import { makesNew } from "../future";
import { ownerOf } from "../owners";
import { rejectedReferencesIn } from "../plan/errors";
import type { Resource, Target } from "../resource";
import { namesOfAll, nounOf } from "../resource";
import type { Outcome, Problem, Rule, RuleFacts } from "../rule";
import { couldNotRead, notRead } from "../rules/unknown/not-read";
import type { Launch, Moment } from "./graph";
import { isOverridden, type LaunchGraph } from "./graph";
import { movingToLatest, repairOf } from "./repairs";

/** Why a value does not serve, or why nobody can say. */
export interface Fault {
  problem: string;
  /** What it means for a group, where that is not "cannot launch instances". */
  consequence?: string;
  evidence?: string[];
  fix?: string;
  /** The value that was probably meant. */
  replacement?: string;
  cause?: string;
  /** Set when nobody can say: `not-read`, `out-of-reach` or `cannot-tell`. */
  rule?: RuleFacts;
  unread?: Unread;
  /** Nobody can say, and that is no `unknown`. */
  isNotChecked?: boolean;
  /** Whether a planned change to what is referred to ends the fault. By default, one that makes it anew does. */
  isEndedBy?(change: PlannedChange): boolean;
}

export interface Following {
  estate: Estate;
  target: Target;
  aws: Lookups;
  moment: Moment;
}

export interface ReferenceRule extends Rule {
  follows(reference: Reference): boolean;
  judge(reference: Reference, following: Following): Fault | undefined;
}
export const isReferenceRule = (rule: Rule): rule is ReferenceRule => "follows" in rule;

/** Unlike a template, which is only as broken as what launches from it. */
const usesItsOwnReferences = ({ definition }: Resource): boolean =>
  definition.launchOptions !== undefined || definition.consequence !== undefined;

/** What a resource would launch with, and for whom. A template has one for each version in use. */
export interface Launchable {
  attributes: Attributes;
  launches: Launch[];
  version?: number;
}

function launchablesIn(graph: LaunchGraph | undefined, { estate, resource }: Comparison): Launchable[] {
  const attributes = graph?.attributesOf(resource);
  if (!graph || !attributes) return [];
  if (usesItsOwnReferences(resource)) return [{ attributes, launches: [] }];
  const isDiagnosis = estate.inputs.group !== undefined;
  const launches = graph.launchesFrom(resource).filter(({ launcher }) => !isDiagnosis || estate.isAsked(launcher));
  const inUse: Launchable[] = [];
  for (const [used, same] of groupBy(launches, ({ source }) => source?.attributes))
    if (used) inUse.push({ attributes: used, launches: same, version: same[0]?.source?.version });
  const version =
    typeof resource.live?.item.LatestVersionNumber === "number" ? resource.live.item.LatestVersionNumber : undefined;
  const isOwnInUse = isDiagnosis || inUse.some((each) => each.attributes === attributes);
  return [...inUse, ...(isOwnInUse ? [] : [{ attributes, launches: [], version }])].sort(
    (a, b) => (b.version ?? 0) - (a.version ?? 0),
  );
}

export const launchablesOf = sharedAnalysis(
  (comparison): Record<Moment, Launchable[]> => ({
    now: launchablesIn(comparison.estate.graph, comparison),
    planned: launchablesIn(comparison.estate.plannedGraph, comparison),
  }),
);

/** One value in one attribute, with the groups and fleets whose launches really use it. */
export interface Use<Value> {
  value: Value;
  users: Target[];
  versions: number[];
}

type Written = Pick<Reference, "path" | "key" | "value" | "template">;
const identityOf = ({ key, value, template }: Written): string => `${key} ${value} ${template?.Version ?? ""}`;

export function usesIn<Value extends Written>(
  resource: Resource,
  launchables: Launchable[],
  valuesIn: (attributes: Attributes) => Value[],
  isUsedBy: (launch: Launch, value: Value) => boolean = () => true,
): Map<string, Use<Value>> {
  const uses = new Map<string, Use<Value>>();
  for (const { attributes, launches, version } of launchables)
    for (const value of valuesIn(attributes)) {
      const use = remembered(uses, identityOf(value), (): Use<Value> => ({ value, users: [], versions: [] }));
      const users = usesItsOwnReferences(resource)
        ? [resource]
        : launches.filter((launch) => isUsedBy(launch, value)).map(({ launcher }) => launcher);
      use.users = use.users.length + users.length < 2 ? use.users.concat(users) : unique([...use.users, ...users]);
      if (version !== undefined && !use.versions.includes(version)) use.versions.push(version);
    }
  return uses;
}

const referenceUsesOf = sharedAnalysis((comparison) => {
  const { resource } = comparison;
  const launchables = launchablesOf(comparison);
  const at = (moment: Moment): Map<string, Use<Reference>> =>
    usesIn(
      resource,
      launchables[moment],
      (attributes) => referencesOf(resource.definition.fields, attributes),
      (launch, reference) => !isOverridden(launch, reference),
    );
  const now = at("now");
  return { now, planned: at("planned"), references: Array.from(now.values(), ({ value }) => value) };
});

const SHORT_NOUNS = { [autoScalingGroup.type]: "Group", [spotFleet.type]: "Fleet", [ec2Fleet.type]: "Fleet" };

export function consequenceFor(target: Target, users: Target[], consequence = "cannot launch instances"): string {
  if (users.length === 0) return `Nothing launches from this ${nounOf(target)} now.`;
  const names = namesOfAll(users);
  const noun = sole(users.map((user) => SHORT_NOUNS[user.type] ?? capitalised(nounOf(user)))) ?? "Group";
  return `${noun}${names.length > 1 ? "s" : ""} ${listed(names)} ${typeNamed(target.type)?.consequence ?? consequence}.`;
}

export const PLAN_WOULD_FAIL = "Applying the plan would fail, or leave nothing able to launch.";
/** Attributes that hold several references, so that the value is part of a finding's identity. */
const HOLDS_SEVERAL = /security_group|subnet|vpc_zone|target_group|launch_specification/;

/** A fault as an outcome on the resource that holds the value. `ending` says what follows from it. */
export function outcomeOfFault(
  rule: RuleFacts,
  target: Target,
  { path, key, value }: Written,
  fault: Fault,
  ending: string,
  more: Partial<Problem>,
): Outcome {
  if (fault.isNotChecked)
    return { target, notChecked: { reason: fault.problem, action: fault.unread?.listing.action } };
  if (fault.unread)
    return couldNotRead(target, fault.unread, `${fault.problem}, which ${target.name} names,`, {
      attribute: path,
      attributeKey: key,
      origin: more.origin,
      ...pick(fault, "fix"),
    });
  return {
    target,
    rule: fault.rule,
    attribute: path,
    attributeKey: HOLDS_SEVERAL.test(key) ? `${key}[${value}]` : key,
    summary: fault.rule ? fault.problem : `${fault.problem} ${ending}`.trim(),
    fix: fault.fix,

    cause: fault.cause ?? `${(fault.rule ?? rule).name} ${value}`,
    ...more,
    evidence: [...(fault.evidence ?? []), ...(more.evidence ?? [])],
  };
}

const stemOfKey = (key: string): string => key.replace(/[._](arn|name)$/, "");

/** By attribute, and by attribute and name. */
const statedReferences = sharedAnalysis(({ resource: { stored, definition } }) => {
  const stated = stored ? referencesOf(definition.fields, stored.attributes) : [];
  return {
    byKey: groupBy(stated, ({ key }) => stemOfKey(key)),
    byName: groupBy(stated, ({ key, value }) => `${stemOfKey(key)} ${lastSegment(value)}`),
  };
});

/** AWS's order of launch specifications is not the state's, and a finding's path counts in the state. */
function inState(comparison: Comparison, { path, key, value }: Written): { path: string; stated?: string } {
  const { byKey, byName } = statedReferences(comparison);
  const same = byName.get(`${stemOfKey(key)} ${lastSegment(value)}`)?.[0];
  const alike = byKey.get(stemOfKey(key)) ?? [];
  return { path: same?.path ?? path, stated: same?.value ?? (alike.length === 1 ? alike[0]?.value : undefined) };
}

const versionsNote = ({ versions }: Use<unknown>, { name }: Target): string[] =>
  versions.length > 0 ? [`It is named in version ${listed(versions.map(String))} of ${name}.`] : [];

/**
 * Reports a fault in AWS as it is, and apart from that one which the plan would bring about: a new value, or an old one
 * that more launches would use.
 */
export function reportUses<Value extends Written>(
  rule: RuleFacts,
  comparison: Comparison,
  uses: Record<Moment, Map<string, Use<Value>>>,
  faultIn: (value: Value, moment: Moment) => Fault | undefined,
): Outcome[] {
  const { estate, resource } = comparison;
  const { definition, change } = resource;
  const isLaunchable = usesItsOwnReferences(resource) || definition.launchSettings !== undefined;
  const others = (users: Target[]): string[] => namesOfAll(users.filter(({ key }) => key !== resource.key));
  const outcomes: Outcome[] = [];
  const standing = new Set<string>();

  function adviceOn({ value, versions }: Use<Value>, fault: Fault): Partial<Problem> {
    const latest = Number(resource.live?.item.LatestVersionNumber);
    const isOnlyInOlder = versions.length > 0 && !versions.includes(latest) && !fault.rule && !fault.isNotChecked;
    if (!isOnlyInOlder) return fault.replacement ? repairOf(estate, value, fault.replacement) : {};
    const inLatest = referencesOf(definition.fields, comparison.aws ?? {}).filter(
      ({ key }) => stemOfKey(key) === stemOfKey(value.key),
    );
    const isLatestSound = inLatest.every((reference) => !faultOfReference(estate, resource, reference));
    return isLatestSound
      ? movingToLatest(estate, resource, versions)
      : {
          fix: `${fault.fix ?? ""} Then move what is pinned to version ${listed(versions.map(String))} to the new one.`.trim(),
        };
  }
  for (const [identity, use] of uses.now) {
    const fault = faultIn(use.value, "now");
    if (!fault) continue;
    standing.add(identity);
    // A profile's fault is reported on what names the profile. A controller's leftovers are its own business.
    const launchesAnything = use.users.length > 0 && !definition.consequence;
    if (!isLaunchable || (!launchesAnything && ownerOf(estate, resource))) continue;
    const { path, stated } = inState(comparison, use.value);
    const later = uses.planned.get(identity);
    const staysInUse = later !== undefined && (later.users.length > 0 || use.users.length === 0);
    outcomes.push(
      outcomeOfFault(
        rule,
        resource,
        { ...use.value, path },
        fault,
        consequenceFor(resource, use.users, fault.consequence),
        {
          ...adviceOn(use, fault),
          values: { state: stated, aws: use.value.value },
          evidence: [...versionsNote(use, resource), ...(resource.live?.complaints ?? [])],
          affects: others(use.users),
          severity: use.users.length === 0 ? "low" : undefined,
          repairedByPlan: estate.future && !fault.rule && !(staysInUse && faultIn(use.value, "planned")),
        },
      ),
    );
  }
  for (const [identity, use] of uses.planned) {
    const present = new Set(uses.now.get(identity)?.users.map(({ key }) => key));
    if (standing.has(identity) && use.users.every(({ key }) => present.has(key))) continue;
    const isLeftOver = !resource.workspace && use.users.length === 0;
    const fault = isLeftOver ? undefined : faultIn(use.value, "planned");
    if (!fault) continue;
    const risk = change?.destroysFirst
      ? [`The plan destroys the present ${nounOf(resource)} first, so a failed apply leaves none.`]
      : [];
    outcomes.push(
      outcomeOfFault(rule, resource, use.value, fault, isLaunchable ? PLAN_WOULD_FAIL : "", {
        origin: "plan",
        ...(fault.replacement && repairOf(estate, use.value, fault.replacement)),
        values: { plan: use.value.value },
        affects: others(use.users),
        evidence: [...(use.users.length > 0 ? versionsNote(use, resource) : []), ...risk],
      }),
    );
  }
  return outcomes;
}

/** The text of an expression that was never resolved names nothing, and has a rule of its own. */
export const isLeaked = (value: string): boolean => value.includes("${");

interface Definition extends RuleFacts, Pick<ReferenceRule, "judge"> {
  /** The kinds of reference that it follows, or a test of its own. */
  to: Referent[] | ReferenceRule["follows"];
  /** It works out by itself what the plan does to what is referred to. */
  knowsThePlan?: boolean;
}

export function referenceRule({ to, knowsThePlan, ...definition }: Definition): ReferenceRule {
  const follows = Array.isArray(to)
    ? (reference: Reference): boolean => to.includes(reference.to) && !isLeaked(reference.value)
    : to;
  function faultIn(reference: Reference, following: Following): Fault | undefined {
    const fault = follows(reference) ? definition.judge(reference, following) : undefined;
    const { future } = following.estate;
    if (!fault || following.moment === "now" || knowsThePlan || !future) return fault;
    const place = [reference.to.listing, following.target.region, reference.value] as const;
    const change = future.provided(...place);
    return future.destroyed(...place) || (change && (fault.isEndedBy ?? makesNew)(change)) ? undefined : fault;
  }
  return {
    ...definition,
    follows,
    check(comparison) {
      const { estate, resource: target, lookups: aws } = comparison;
      const launchables = launchablesOf(comparison);
      if (launchables.now.length + launchables.planned.length === 0) return undefined;
      const uses = referenceUsesOf(comparison);
      const today: Following = { estate, target, aws, moment: "now" };
      if (uses.planned.size === 0 && !uses.references.some((reference) => faultIn(reference, today))) return [];
      return reportUses(definition, comparison, uses, (reference, moment) => faultIn(reference, { ...today, moment }));
    },
    checkState: (estate, workspace) =>
      rejectedReferencesIn(estate, workspace).flatMap(({ target, reference }) => {
        const fault = faultIn(reference, { estate, target, aws: estate.world.in(target.region), moment: "now" });
        const more: Partial<Problem> = { origin: "plan", values: { plan: reference.value } };
        return fault
          ? outcomeOfFault(definition, target, reference, fault, "AWS refused it during the apply.", more)
          : [];
      }),
  };
}

/** The first thing that any rule finds wrong with a reference in AWS as it is. */
export function faultOfReference(estate: Estate, target: Target, reference: Reference): Fault | undefined {
  const following: Following = { estate, target, aws: estate.world.in(target.region), moment: "now" };
  for (const rule of estate.rules) {
    const fault = isReferenceRule(rule) && rule.follows(reference) && rule.judge(reference, following);
    if (fault) return fault;
  }
  return undefined;
}

/** The usual fault: what is named is gone, or its listing was not read. */
export function unlessFound(
  found: Lookup<unknown>,
  { to: { noun }, value, key }: Reference,
  more: Partial<Fault> = {},
): Fault | undefined {
  if (found.status === "found") return undefined;
  if (found.status === "unread") return { rule: notRead, problem: `The ${noun} ${value}`, unread: found };
  return {
    problem: `The ${noun} ${value} does not exist.`,
    fix: `Create the ${noun} again, or set ${key} to one that exists.`,
    ...more,
  };
}
