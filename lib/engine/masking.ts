// AWS shows in clear what Terraform marks sensitive. All that the engine says about a resource passes through here.

import { unique } from "@/lib/base/collections";
import { textMaskOf } from "@/lib/base/masks";
import { isRecord, isSecret, mapLeaves, someLeaf } from "@/lib/base/values";
import { SIDES } from "@/lib/diff/field";
import { quoted } from "@/lib/diff/hcl";
import { isSensitive, rowsWhere } from "@/lib/diff/rows";
import { lastSegment, parseArn } from "@/lib/model/aws/arn";
import type { StateResource } from "@/lib/model/terraform/inputs";
import { comparedRows, comparisonOf } from "./comparison";
import type { Estate } from "./estate";
import { touchesOn } from "./plan/touched";
import type { Resource } from "./resource";
import { siblingsOf } from "./siblings";

export type Mask = <T>(value: T) => T;

const UNMASKED: Mask = (value) => value;
/** Links and enums, which hold no value of the resource and must keep working. */
const STRUCTURE = new Set(["status", "resourceKey", "noun"]);

const hasSecret = ({ stored, change }: Resource, siblings: StateResource[]): boolean =>
  [stored?.attributes, change?.before, change?.after, ...siblings.map(({ attributes }) => attributes)].some((side) =>
    someLeaf(side, isSecret),
  );

/** Whatever stands where a state or plan has a sensitive value: it is the same setting, changed or not. */
function ownSecrets(estate: Estate, resource: Resource): string[] {
  if (!hasSecret(resource, siblingsOf(estate.siblings, resource))) return [];
  const comparison = comparisonOf(estate, resource);
  // A group can be pinned to an older version of a template, with another value in the same place.
  const pinned = estate.graph.launchesFrom(resource).map(({ source }) => source?.attributes);
  const texts: string[] = [];
  for (const aws of unique([comparison.aws, ...pinned])) {
    const rows = rowsWhere(
      comparedRows({ ...comparison, aws, analyses: [] }),
      (row) => !row.children && isSensitive(row),
    );
    for (const { cells, field } of rows)
      for (const leaf of SIDES.flatMap((side) => cells[side]?.raw ?? [])) {
        const text = isSecret(leaf) ? comparison.surroundings.reveal(leaf) : leaf;
        if (text && typeof text !== "object")
          texts.push(String(text), ...(field.joined ? String(text).split(",") : []));
      }
  }
  return texts;
}

/** Shorter ones, such as a size or a flag, would blot out unrelated words. Each resource still masks its own. */
const SHORTEST_SHARED = 6;

/** A plan's sensitive value can come up wherever a launch leads, as a parameter's does. */
export const secretsOfPlans = (estate: Estate): string[] =>
  estate.once(secretsOfPlans, estate, () =>
    estate.inputs.workspaces
      .flatMap(({ revealed }) => [...(revealed?.values() ?? [])])
      .filter(({ length }) => length >= SHORTEST_SHARED),
  );

/** Of any length: the sensitive values in those of a plan's changes that the resource's launches meet, such as a port. */
function secretsMetBy(estate: Estate, key: string): string[] {
  if (!estate.inputs.workspaces.some(({ revealed }) => revealed?.size)) return [];
  const resource = estate.resourceAt(key);
  const meeting = resource ? [resource, ...estate.graph.usersOf(resource)] : [];
  const texts: string[] = [];
  for (const { change, workspace } of unique(meeting.flatMap((each) => touchesOn(estate, each).changes)))
    mapLeaves([change.before ?? null, change.after ?? null], (leaf) => {
      const text = isSecret(leaf) && workspace.revealed?.get(leaf.$digest[0] ?? "");
      if (text) texts.push(text);
      return leaf;
    });
  return texts;
}

/** A resource's own secrets, and those of what it launches from, which its chain and its findings repeat. */
export const secretsOf = (estate: Estate, key: string): string[] =>
  estate.once(secretsOf, key, () => secretsAround(estate, key));

function secretsAround(estate: Estate, key: string): string[] {
  const launches = estate.graph.launchesOf({ key }).concat(estate.plannedGraph?.launchesOf({ key }) ?? []);
  const sources = launches.map(({ sourceKey }) => sourceKey);
  const own = unique([key, ...sources]).flatMap((each) =>
    estate.once(ownSecrets, each, () =>
      unique(estate.claimsOn(each).flatMap((resource) => ownSecrets(estate, resource))),
    ),
  );
  return [...own, ...secretsMetBy(estate, key), ...secretsOfPlans(estate)];
}

/** As written, as quoted in HCL, and as the name at the end of an ARN. */
const spellingsOf = (secret: string): string[] =>
  unique([secret, quoted(secret).slice(1, -1), parseArn(secret) && lastSegment(secret)]);

export function maskOf(secrets: string[]): Mask {
  if (secrets.length === 0) return UNMASKED;
  const maskText = textMaskOf(secrets.flatMap(spellingsOf), (text) => text.length < 4);
  const mask = (value: unknown): unknown => {
    if (typeof value === "string") return maskText(value);
    if (Array.isArray(value)) return value.map(mask);
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [name, STRUCTURE.has(name) ? inner : mask(inner)]),
    );
  };
  return mask as Mask;
}

/** A tag can have any name, also one of those that `maskOf` leaves alone. */
export const maskedTags = (tags: Record<string, string>, mask: Mask): Record<string, string> =>
  Object.fromEntries(Object.entries(tags).map(([key, value]) => [key, mask(value)]));
