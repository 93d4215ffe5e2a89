// What the rules about launch preconditions share: each judges one way of launching, and this adds up the ways.

import { groupBy, remembered, unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/words";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import type { ListingKind } from "@/lib/model/aws/lookups";
import type { Comparison } from "../comparison";
import { sharedAnalysis } from "../comparison";
import type { Estate } from "../estate";
import { plannedValuesOf } from "../plan/planned";
import { causesInPlan, evidenceOfCauses, planCanChange } from "../plan/touched";
import type { Resource, Target } from "../resource";
import { isLauncher, namesOfAll } from "../resource";
import type { About, Failed, Result, Results, RuleFacts } from "../results";
import { failed, notApplicable, orElse, passed, saidOf, unknown } from "../results";
import type { Rule } from "../rule";
import { launchAtRisk } from "../rules/launch/launch-at-risk";
import { launchOfItsOwn } from "./build-graph";
import { consequenceFor, consequenceOfPlan } from "./consequences";
import type { Launch, LaunchGraph, Settings, When } from "./graph";
import type { LaunchFault, Launching, LaunchResult } from "./launch-results";
import { isLaunchFault } from "./launch-results";

interface Definition extends Omit<RuleFacts, "verdict"> {
  title: string;
  reads: ListingKind<never>[];
  /** The notice under which its warnings are reported, if it has one of its own. */
  warnsAs?: RuleFacts;
  /** It reads only a version's values and the traits of images, snapshots and types, none of which can change. */
  isImmutable?: boolean;
  judge(settings: Settings, launching: Launching): LaunchResult;
}

/** What a rule makes of all the ways in which one group or fleet can launch. */
interface Judgement {
  launcher: Target;
  launches: Launch[];
  results: LaunchResult[];
}

/** All the ways in which one group or fleet can launch. Each is judged once, though both it and its template ask. */
class Ways {
  private readonly launchings: Launching[];
  private readonly judged = new Map<Definition, LaunchResult[]>();

  constructor(
    estate: Estate,
    when: When,
    readonly launches: Launch[],
  ) {
    this.launchings = launches.map(({ launcher, source }) => ({
      estate,
      aws: estate.awsAt(when, launcher.region),
      when,
      launcher,
      source,
    }));
  }

  resultsOf(rule: Definition): LaunchResult[] {
    return remembered(this.judged, rule, () =>
      this.launches.map((launch, at) => judgeLaunch(rule, launch, this.launchings[at] as Launching)),
    );
  }
}

const FROM_NOTHING = notApplicable("What it launches from is gone, or known only after apply.");

function judgeLaunch(rule: Definition, { settings, isIncomplete, unread }: Launch, launching: Launching): LaunchResult {
  if (unread) return saidOf(unknown(unread), { unreported: "The rule about what was not read says so." });
  return isIncomplete ? FROM_NOTHING : rule.judge(settings, launching);
}

/** The launches of a group or fleet, or those of everything that launches from a template, by launcher. */
function launchesBearingOn({ estate, resource }: Comparison, graph: LaunchGraph | undefined): Launch[][] {
  if (!graph) return [];
  if (resource.definition.launchOptions) return [graph.launchesOf(resource)];
  const launchers = graph.usersOf(resource).filter((each) => estate.inputs.group === undefined || estate.isAsked(each));
  const written =
    graph.when === "planned" && resource.presence.status !== "out-of-reach"
      ? plannedValuesOf(estate, resource)
      : undefined;
  const isUnused = written && !graph.launchesFrom(resource).some(({ source }) => source?.attributes === written);
  return [
    ...launchers.map((launcher) => graph.launchesOf(launcher)),
    ...(isUnused ? [[launchOfItsOwn(resource, written)]] : []),
  ];
}

const waysBearingOn = sharedAnalysis((comparison): Record<When, Ways[]> => {
  const { estate } = comparison;
  const at = (when: When, graph: LaunchGraph | undefined): Ways[] =>
    launchesBearingOn(comparison, graph).map((launches) =>
      estate.once(Ways, launches, () => new Ways(estate, when, launches)),
    );
  return { now: at("now", estate.graph), planned: at("planned", estate.plannedGraph) };
});

function judgementsOf(rule: Definition, comparison: Comparison, when: When): Judgement[] {
  return waysBearingOn(comparison)[when].map((ways) => ({
    launcher: ways.launches[0]?.launcher ?? comparison.resource,
    launches: ways.launches,
    results: ways.resultsOf(rule),
  }));
}

/** The faults in one attribute, and the groups and fleets that meet them. */
interface SharedFault {
  faults: [LaunchFault, ...LaunchFault[]];
  value: string;
  /** Every way of launching fails. With only some, AWS may still launch. */
  isBlocked: boolean;
  users: Target[];
}

/** Those in the settings that this resource holds, by what makes two of them the same. */
function faultsIn(resource: Resource, judgements: Judgement[]): Map<string, SharedFault> {
  const shared = new Map<string, SharedFault>();
  for (const { launcher, results } of judgements) {
    const own = results.filter(isLaunchFault).filter(({ at }) => at.target.key === resource.key);
    if (own.length === 0) continue;
    const isBlocked = results.every((result) => isLaunchFault(result) && !result.isWarning);
    for (const [key, [first, ...rest]] of groupBy(own, ({ at }) => at.key)) {
      if (!first) continue;
      const faults: SharedFault["faults"] = [first, ...rest];
      const value = listed(unique(faults.map((fault) => fault.value)).sort(), 10);
      const { users } = remembered(
        shared,
        `${key} ${value} ${isBlocked}`,
        (): SharedFault => ({ faults, value, isBlocked, users: [] }),
      );
      if (launcher !== resource || isLauncher(resource)) users.push(launcher);
    }
  }
  return shared;
}

function failureOf(
  rule: Definition,
  target: Resource,
  { faults, value, isBlocked, users }: SharedFault,
  when: When,
): Failed {
  const [{ at, fix, consequence, isWarning }] = faults;
  const [problem, ...others] = unique(faults.map((fault) => fault.problem)).sort();
  const blocked =
    when === "now" ? consequenceFor(target, users, consequence) : consequenceOfPlan(target, users, consequence);
  const partly = isWarning ? "" : `${listed(namesOfAll(users))} can still launch in other ways.`;
  return failed({
    target,
    rule: isBlocked ? undefined : (rule.warnsAs ?? launchAtRisk),
    attribute: at.path,
    attributeKey: isBlocked || rule.warnsAs ? at.key : `${at.key}[${rule.name}]${when === "now" ? "" : "[planned]"}`,
    summary: `${problem} ${isBlocked ? blocked : partly}`.trim(),
    evidence: others.slice(0, 10),
    fix,
    values: when === "now" ? { aws: value } : { plan: value },
    affects: namesOfAll(users.filter(({ key }) => key !== target.key)),
    cause: `${rule.name} ${value}`,
    origin: when === "now" ? "live" : "plan",
    launchers: users,
    faults,
    stopsLaunch: isBlocked && consequence === undefined,
    isImmutable: faults.every((fault) => fault.isImmutable ?? rule.isImmutable),
  });
}

function onLauncher(result: Exclude<LaunchResult, LaunchFault>, about: About): Result {
  if (result.outcome === "unknown") return saidOf(result, about);
  return result === passed() && about.launchers ? { outcome: "passed", launchers: about.launchers } : result;
}

/** What is no fault of this resource: the ways that pass, are unknown, or fail on another's setting. */
function otherResults(resource: Resource, { launcher, results }: Judgement, origin: About["origin"]): Result[] {
  const launchers = launcher.key === resource.key && origin !== "plan" ? [launcher] : undefined;
  const others: Result[] = [];
  for (const result of unique(results)) {
    if (!isLaunchFault(result)) others.push(onLauncher(result, { target: launcher, origin, launchers }));
    else if (result.at.target.key !== resource.key)
      others.push(notApplicable(`It now fails on a setting of ${result.at.target.name}.`));
  }
  return others;
}

/** Most resources have one way of launching and no plan, and it shows no fault. Nothing need be added up for those. */
function onlyResultOf(rule: Definition, comparison: Comparison): Result | undefined {
  const only = onlyWayOf(comparison);
  const result = only?.ways.resultsOf(rule)[0];
  if (!only || !result || result.outcome === "failed") return undefined;
  return result === passed() ? only.passed : onLauncher(result, only.about);
}

const onlyWayOf = sharedAnalysis((comparison) => {
  const { estate, resource } = comparison;
  const [ways, ...otherWays] = waysBearingOn(comparison).now;
  const [launch, ...others] = ways?.launches ?? [];
  if (estate.future || !ways || !launch || otherWays.length + others.length > 0) return undefined;
  const { launcher } = launch;
  const about: About = {
    target: launcher,
    origin: "live",
    launchers: launcher.key === resource.key ? [launcher] : undefined,
  };
  return { ways, about, passed: onLauncher(passed(), about) };
});

function check(rule: Definition, comparison: Comparison): Results {
  const { estate, resource } = comparison;
  const only = onlyResultOf(rule, comparison);
  if (only) return only;

  const [now, planned] = [judgementsOf(rule, comparison, "now"), judgementsOf(rule, comparison, "planned")];
  const [present, coming] = [faultsIn(resource, now), faultsIn(resource, planned)];
  const results = now.flatMap((judgement) => otherResults(resource, judgement, "live"));

  const isPlanClear =
    estate.future &&
    !planned.some((each) => each.results.some(({ outcome }) => outcome === "unknown")) &&
    ![...coming.values()].some(({ isBlocked }) => isBlocked);
  for (const [identity, fault] of present)
    results.push({
      ...failureOf(rule, resource, fault, "now"),
      repairedByPlan: isPlanClear && fault.isBlocked && !coming.has(identity),
    });

  for (const [identity, fault] of coming) {
    const users = present.get(identity)?.users.map(({ key }) => key);
    if (!users || fault.users.some(({ key }) => !users.includes(key))) {
      const failure = failureOf(rule, resource, fault, "planned");
      const causes = evidenceOfCauses(causesInPlan(estate, fault.users, rule.reads));
      results.push({ ...failure, evidence: [...causes, ...(failure.evidence ?? [])] });
    }
  }
  for (const judgement of planned) {
    const about = unique([judgement.launcher, ...judgement.launches.map(({ source }) => source?.resource)]);
    if (planCanChange(estate, about, rule.reads)) results.push(...otherResults(resource, judgement, "plan"));
  }
  return orElse(unique(results), notApplicable("Nothing launches from it any more."));
}

export const launchRule = (definition: Definition): Rule => ({
  ...definition,
  verdict: "broken",
  appliesTo: RESOURCE_TYPES.filter(({ launchOptions, launchSettings }) => launchOptions ?? launchSettings),
  check: (comparison) => check(definition, comparison),
  judgeWay: definition.judge,
});
