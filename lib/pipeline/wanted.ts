import { unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { type Reference, referencesOf } from "@/lib/catalog/references";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import type { Wanted } from "@/lib/model/aws/inventory";
import { LISTINGS } from "@/lib/model/aws/inventory";
import { isJudged, type Workspace } from "@/lib/model/terraform";

const referencesIn = (type: string, attributes: Attributes | undefined): Reference[] =>
  attributes && isJudged(type) ? referencesOf(RESOURCE_TYPES[type].fields, attributes) : [];

/** What AWS's own listings may not name: the images of states and plans, and the template versions of plans. */
export function wantedIn(workspaces: Workspace[], region: string): Wanted {
  const isHere = (place: { region?: string }): boolean => !place.region || place.region === region;
  const stored = workspaces.flatMap(({ state }) =>
    state.resources.filter(isHere).flatMap(({ type, attributes }) => referencesIn(type, attributes)),
  );
  const planned = workspaces.flatMap(
    ({ plan }) => plan?.changes.filter(isHere).flatMap(({ type, after }) => referencesIn(type, after)) ?? [],
  );
  const resources = workspaces.flatMap(({ state, plan }) => [...state.resources, ...(plan?.changes ?? [])]);
  return {
    hasResources: resources.some(
      (each) => isJudged(each.type) && !LISTINGS[RESOURCE_TYPES[each.type].listing].global && isHere(each),
    ),
    images: unique([...stored, ...planned].map(({ kind, value }) => (kind === "image" ? value : undefined))),
    templateVersions: planned.flatMap(({ template }) => template ?? []),
  };
}

export const regionsIn = (workspaces: Workspace[]): string[] =>
  unique(
    workspaces.flatMap(({ state, plan }) =>
      [...state.resources, ...(plan?.changes ?? [])].map(({ type, region }) => (isJudged(type) ? region : undefined)),
    ),
  ).sort();
