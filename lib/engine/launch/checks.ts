// Every check on the next launch of one group or fleet, whether it passed or not.

import { groupBy, unique } from "@/lib/base/collections";
import type { Reference } from "@/lib/catalog/references";
import { referencesOf } from "@/lib/catalog/references";
import type { LaunchCheck } from "@/lib/model/findings/views";
import type { Estate } from "../estate";
import type { Resource, Target } from "../resource";
import type { Launch } from "./graph";
import { isOverridden } from "./graph";
import { NO_CREDENTIALS_FOLLOW } from "./iam";
import type { LaunchRule } from "./launch-rule";
import { isLaunchRule, judgeLaunches } from "./launch-rule";
import { faultOfReference } from "./reference-rule";
import type { ValueRule } from "./rejected-values";
import { isValueRule } from "./rejected-values";
import type { Source } from "./sources";

export interface Check extends LaunchCheck {
  /** It failed so that AWS starts no instance. Others start one that cannot work. */
  stopsLaunch?: boolean;
}

/** A reference, with the resource that holds it. */
export interface Followed {
  reference: Reference;
  holder: Target;
  source?: Source;
}

/** What the launches really use: the launcher's references, and its templates' where no override takes their place. */
export function referencesInUse(estate: Estate, launcher: Resource): Followed[] {
  const own = referencesOf(launcher.definition.fields, estate.graph.attributesOf(launcher) ?? {});
  const followed: Followed[] = own.map((reference) => ({ reference, holder: launcher }));
  for (const [source, launches] of groupBy(estate.graph.launchesOf(launcher), ({ source }) => source)) {
    if (!source) continue;
    for (const reference of referencesOf(source.resource.definition.fields, source.attributes))
      if (launches.some((launch) => !isOverridden(launch, reference)))
        followed.push({ reference, holder: source.resource, source });
  }
  return followed;
}

function referenceChecks(estate: Estate, launcher: Resource): Check[] {
  const byNoun = groupBy(referencesInUse(estate, launcher), ({ reference }) => reference.to.noun);
  return [...byNoun].map(([noun, followed]): Check => {
    const faults = followed.flatMap(({ holder, reference }) => faultOfReference(estate, holder, reference) ?? []);
    const certain = faults.filter((fault) => !fault.rule && !fault.isNotChecked);
    return {
      title: `Each ${noun} exists and can serve`,
      status: certain.length > 0 ? "failed" : faults.length > 0 ? "not-made" : "passed",
      notes: unique(faults.map((fault) => fault.unread?.reason ?? fault.problem)),
      stopsLaunch: certain.some(({ consequence }) => consequence !== NO_CREDENTIALS_FOLLOW),
    };
  });
}

function valueCheck(rule: ValueRule, sources: Source[]): Check {
  const notes = unique(
    sources.flatMap(({ attributes, resource }) =>
      rule.rejectedIn(attributes, resource).map(({ fault }) => fault.problem),
    ),
  );
  return { title: rule.title, status: notes.length > 0 ? "failed" : "passed", notes, stopsLaunch: notes.length > 0 };
}

function preconditionCheck(rule: LaunchRule, estate: Estate, launches: Launch[]): Check[] {
  const { applies, isBlocked, faults, notMade } = judgeLaunches(rule, estate, "now", launches);
  if (!applies) return [];
  const notes = unique([...faults.map(({ problem }) => problem), ...notMade.map(({ reason }) => reason)]);
  const status = isBlocked ? "failed" : faults.length > 0 ? "warning" : notMade.length > 0 ? "not-made" : "passed";
  const stopsLaunch = isBlocked && faults.some(({ consequence }) => consequence === undefined);
  return [{ title: rule.title, status, notes, stopsLaunch }];
}

export function launchChecksOf(estate: Estate, launcher: Resource): Check[] {
  const launches = estate.graph.launchesOf(launcher);
  const own: Source = { resource: launcher, attributes: estate.graph.attributesOf(launcher) ?? {} };
  const sources = [own, ...unique(launches.map(({ source }) => source))];
  const isWhole = launches.every(({ isIncomplete }) => !isIncomplete);
  return [
    ...referenceChecks(estate, launcher),
    ...estate.rules
      .filter(isValueRule)
      .map((rule) => valueCheck(rule, sources))
      .filter(({ status }) => isWhole || status !== "passed"),
    ...estate.rules.filter(isLaunchRule).flatMap((rule) => preconditionCheck(rule, estate, launches)),
  ];
}
