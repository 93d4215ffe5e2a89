// What the rules about launch preconditions share: each judges one way of launching, and this adds up the ways.

import { groupBy, remembered, unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/words";
import type { Gone, Lookups, Unread } from "@/lib/model/aws/lookups";
import type { Comparison } from "../comparison";
import { sharedAnalysis } from "../comparison";
import type { Estate } from "../estate";
import type { Resource, Target } from "../resource";
import { isLauncher, namesOfAll } from "../resource";
import type { Outcome, Problem, Rule, RuleFacts, Unchecked } from "../rule";
import { launchAtRisk } from "../rules/launch/launch-at-risk";
import type { Held, Launch, Moment, Settings } from "./graph";
import { type LaunchGraph, launchOfItsOwn } from "./graph";
import { consequenceFor, PLAN_WOULD_FAIL } from "./reference-rule";
import type { Source } from "./sources";

export interface LaunchFault {
  /** The setting to report it on. */
  at: Pick<Held<unknown>, "target" | "path" | "key">;
  /** The id or value at fault, as the launch chain names it. */
  value: string;
  problem: string;
  fix: string;
  consequence?: string;
  /** It does not stop this launch for certain, or not yet. */
  isWarning?: boolean;
}

export type NotMade = { status: "not-made"; reason: string; action?: string };
export const PASSED = "passed";

/** `undefined` when the launch has nothing that the rule is about. */
export type LaunchVerdict = LaunchFault | NotMade | Unread | typeof PASSED | undefined;

export const notMade = (reason: string): NotMade => ({ status: "not-made", reason });
/** For a lookup that found nothing. What is gone has a rule of its own. */
export const unlessGone = (lookup: Gone | Unread | NotMade): Unread | NotMade | undefined =>
  lookup.status === "gone" ? undefined : lookup;

export interface Launching {
  estate: Estate;
  aws: Lookups;
  moment: Moment;
  launcher: Target;
  source?: Source;
}

interface Definition extends Omit<RuleFacts, "verdict"> {
  /** What must hold, as the list of checks puts it. */
  title: string;
  /** The notice under which its warnings are reported, if it has one of its own. */
  warnsAs?: RuleFacts;
  judge(settings: Settings, launching: Launching): LaunchVerdict;
}

export type LaunchRule = Rule & Definition;
export const isLaunchRule = (rule: Rule): rule is LaunchRule => "title" in rule && "judge" in rule;

/** What a rule makes of all the ways in which one group or fleet can launch. */
export interface Judgement {
  applies: boolean;
  /** Every way fails. With only some, AWS may still launch. */
  isBlocked: boolean;
  faults: LaunchFault[];
  notMade: NotMade[];
}

export function judgeLaunches(rule: Definition, estate: Estate, moment: Moment, launches: Launch[]): Judgement {
  const judgement: Judgement = { applies: false, isBlocked: launches.length > 0, faults: [], notMade: [] };
  for (const { settings, launcher, source, isIncomplete } of launches) {
    const verdict = isIncomplete
      ? undefined
      : rule.judge(settings, { estate, aws: estate.world.in(launcher.region), moment, launcher, source });
    const isFault = typeof verdict === "object" && "problem" in verdict;
    judgement.applies ||= verdict !== undefined;
    judgement.isBlocked &&= isFault && !verdict.isWarning;
    if (isFault) judgement.faults.push(verdict);
    else if (typeof verdict === "object")
      judgement.notMade.push(
        verdict.status === "unread" ? { ...notMade(verdict.reason), action: verdict.listing.action } : verdict,
      );
  }
  return judgement;
}

/** The launches of a group or fleet, or those of everything that launches from a template, by launcher. */
const launchesAround = sharedAnalysis(({ estate, resource }): Record<Moment, Launch[][]> => {
  const around = (graph: LaunchGraph | undefined): Launch[][] => {
    if (!graph) return [];
    if (resource.definition.launchOptions)
      return [graph.launchesOf(resource)].filter((launches) => launches.length > 0);
    const launches = graph.launchesFrom(resource);
    const launchers = unique(launches.map(({ launcher }) => launcher)).filter(
      (each) => estate.inputs.group === undefined || estate.isAsked(each),
    );
    const written =
      graph.moment === "planned" && resource.definition.launchSettings ? resource.change?.after : undefined;
    const isUnused = written && !launches.some(({ source }) => source?.attributes === written);
    return [
      ...launchers.map((launcher) => graph.launchesOf(launcher)),
      ...(isUnused ? [[launchOfItsOwn(resource, written)]] : []),
    ];
  };
  return { now: around(estate.graph), planned: around(estate.plannedGraph) };
});

/** Most launches pass every rule. Knowing that spares each rule its survey, of the launcher and again of its template. */
export function launchesPass(comparison: Comparison): boolean {
  const { estate } = comparison;
  const { world, future } = estate;
  const rules = estate.once(isLaunchRule, undefined, () => estate.rules.filter(isLaunchRule));
  const pass = (launches: Launch[]): boolean =>
    rules.every((rule) => {
      const { faults, notMade: gaps } = judgeLaunches(rule, estate, "now", launches);
      return faults.length + gaps.length === 0;
    });
  // To keep every launcher's lookups takes memory, so that is done only for whoever records them.
  const passOnce = (launches: Launch[]): boolean =>
    world.isRecording
      ? estate.once(judgeLaunches, launches, () => pass(launches))
      : estate.once(launchesPass, launches, () => world.unrecorded(() => pass(launches)));
  return !future && launchesAround(comparison).now.every(passOnce);
}

/** The faults in one attribute, and the groups and fleets that meet them. */
interface Sighting {
  faults: [LaunchFault, ...LaunchFault[]];
  value: string;
  isBlocked: boolean;
  users: Target[];
}

interface Survey {
  applies: boolean;
  sightings: Map<string, Sighting>;
  unchecked: Unchecked[];
}

function survey(rule: Definition, comparison: Comparison, moment: Moment): Survey {
  const { estate, resource } = comparison;
  const result: Survey = { applies: false, sightings: new Map(), unchecked: [] };
  for (const launches of launchesAround(comparison)[moment]) {
    const launcher = launches[0]?.launcher ?? resource;
    const { applies, isBlocked, faults, notMade: gaps } = judgeLaunches(rule, estate, moment, launches);
    result.applies ||= applies;
    for (const { reason, action } of gaps) result.unchecked.push({ target: launcher, notChecked: { reason, action } });
    for (const [key, [first, ...rest]] of groupBy(
      faults.filter(({ at }) => at.target.key === resource.key),
      ({ at }) => at.key,
    )) {
      if (!first) continue;
      const value = listed(unique([first, ...rest].map((fault) => fault.value)).sort(), 10);
      const sighting = remembered(
        result.sightings,
        `${key} ${value} ${isBlocked}`,
        (): Sighting => ({ faults: [first, ...rest], value, isBlocked, users: [] }),
      );
      if (launcher !== resource || isLauncher(resource)) sighting.users.push(launcher);
    }
  }
  return result;
}

function problemOf(
  rule: Definition,
  target: Resource,
  { faults, value, isBlocked, users }: Sighting,
  moment: Moment,
): Problem {
  const [{ at, fix, consequence, isWarning }] = faults;
  const [problem, ...others] = unique(faults.map((fault) => fault.problem)).sort();
  const blocked = moment === "now" ? consequenceFor(target, users, consequence) : PLAN_WOULD_FAIL;
  const partly = isWarning ? "" : `${listed(namesOfAll(users))} can still launch in other ways.`;
  return {
    target,
    rule: isBlocked ? undefined : (rule.warnsAs ?? launchAtRisk),
    attribute: at.path,
    attributeKey: isBlocked || rule.warnsAs ? at.key : `${at.key}[${rule.name}]${moment === "now" ? "" : "[planned]"}`,
    summary: `${problem} ${isBlocked ? blocked : partly}`.trim(),
    evidence: others.slice(0, 10),
    fix,
    values: moment === "now" ? { aws: value } : { plan: value },
    affects: namesOfAll(users.filter(({ key }) => key !== target.key)),
    cause: `${rule.name} ${value}`,
    origin: moment === "now" ? "live" : "plan",
  };
}

export function launchRule(definition: Definition): LaunchRule {
  return {
    ...definition,
    verdict: "broken",
    check(comparison) {
      const { estate, resource } = comparison;
      const now = survey(definition, comparison, "now");
      const planned = estate.future ? survey(definition, comparison, "planned") : undefined;
      const isLaunched = launchesAround(comparison).now.some((launches) =>
        launches.some(({ isIncomplete }) => !isIncomplete),
      );
      if (!isLaunched && !planned?.applies) return undefined;
      const outcomes: Outcome[] = [...now.unchecked, ...(planned?.unchecked ?? [])];
      for (const [identity, sighting] of now.sightings) {
        const repairedByPlan =
          planned &&
          planned.unchecked.length === 0 &&
          sighting.isBlocked &&
          ![...planned.sightings.values()].some((each) => each.isBlocked) &&
          !planned.sightings.has(identity);
        outcomes.push({ ...problemOf(definition, resource, sighting, "now"), repairedByPlan });
      }
      for (const [identity, sighting] of planned?.sightings ?? []) {
        const present = now.sightings.get(identity)?.users.map(({ key }) => key);
        if (!present || sighting.users.some(({ key }) => !present.includes(key)))
          outcomes.push(problemOf(definition, resource, sighting, "planned"));
      }
      return outcomes;
    },
  };
}
