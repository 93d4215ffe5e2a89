// What a rule can say of one value, and the values that a resource's launches use.

import { groupBy, remembered, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import type { Reference } from "@/lib/catalog/references";
import { referencesOf } from "@/lib/catalog/references";
import type { Lookup, Lookups } from "@/lib/model/aws/lookups";
import type { Comparison } from "../comparison";
import { sharedAnalysis } from "../comparison";
import type { Estate } from "../estate";
import type { Resource, Target } from "../resource";
import type { NotApplicable, Passed, Unknown } from "../results";
import { passed, unknown } from "../results";
import type { Launch, LaunchGraph, When } from "./graph";
import { isOverridden } from "./graph";

export interface Following {
  estate: Estate;
  target: Target;
  aws: Lookups;
  when: When;
}

/** Why a value does not serve. */
export interface Fault {
  outcome: "failed";
  problem: string;
  /** What it means for a group, where that is not "cannot launch instances". */
  consequence?: string;
  evidence?: string[];
  fix?: string;
  /** The value that was probably meant. */
  replacement?: string;
  cause?: string;
}

export type ValueResult = Fault | Passed | Unknown | NotApplicable;
export const valueFault = (fault: Omit<Fault, "outcome">): Fault => ({ ...fault, outcome: "failed" });

/** The usual check: what is named must be in its listing. */
export function mustExist(
  found: Lookup<unknown>,
  { to: { noun }, value, key }: Pick<Reference, "to" | "value" | "key">,
  more: Partial<Fault> = {},
): ValueResult {
  if (found.status === "found") return passed();
  if (found.status === "unread") return unknown(found);
  return valueFault({
    problem: `The ${noun} ${value} does not exist.`,
    fix: `Create the ${noun} again, or set ${key} to one that exists.`,
    ...more,
  });
}

/** The text of an expression that was never resolved names nothing, and has a rule of its own. */
export const isLeaked = (value: string): boolean => value.includes("${");

/** Unlike a template, which is only as broken as what launches from it. */
export const usesItsOwnReferences = ({ definition }: Resource): boolean =>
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
  const isOwnInUse = inUse.some((each) => each.attributes === attributes);
  return [...inUse, ...(isOwnInUse ? [] : [{ attributes, launches: [], version }])].sort(
    (a, b) => (b.version ?? 0) - (a.version ?? 0),
  );
}

export const launchablesOf = sharedAnalysis(
  (comparison): Record<When, Launchable[]> => ({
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

export type Written = Pick<Reference, "path" | "key" | "value" | "template"> & Partial<Pick<Reference, "to">>;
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

export const referenceUsesOf = sharedAnalysis((comparison) => {
  const { resource } = comparison;
  const launchables = launchablesOf(comparison);
  const at = (when: When): Map<string, Use<Reference>> =>
    usesIn(
      resource,
      launchables[when],
      (attributes) => referencesOf(resource.definition.fields, attributes),
      (launch, reference) => !isOverridden(launch, reference),
    );
  const [now, planned] = [at("now"), at("planned")];
  return { now, planned, all: [...now.values(), ...planned.values()].map(({ value }) => value) };
});
