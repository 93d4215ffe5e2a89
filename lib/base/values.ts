export type Json = null | boolean | number | string | Json[] | Attributes;
export type Attributes = { [name: string]: Json | undefined };

/** A planned value that is known only after apply, or that the plan text hides. */
export type Unknown = { $unknown: true; hidden?: true };
export const UNKNOWN: Unknown = { $unknown: true };
export const HIDDEN: Unknown = { $unknown: true, hidden: true };

/** What is left of user data or a secret. Two are equal when they share any digest. */
export type Digest = { $digest: string[]; size?: number; otherLineEnds?: string; secret?: true; keyed?: true };

export const isRecord = (value: unknown): value is Attributes =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const isUnknown = (value: unknown): value is Unknown => isRecord(value) && value.$unknown === true;
export const isDigest = (value: unknown): value is Digest => isRecord(value) && Array.isArray(value.$digest);
export const isSecret = (value: unknown): value is Digest => isDigest(value) && value.secret === true;
export const isBlock = (value: unknown): value is Attributes =>
  isRecord(value) && value.$unknown !== true && !Array.isArray(value.$digest);

export const isBlank = (value: Json | undefined): boolean =>
  value === undefined || value === null || value === "" || (Array.isArray(value) && value.length === 0);

/** True for every way in which Terraform spells "not set", blocks of such values included. */
export function isEmpty(value: Json | undefined): boolean {
  if (!value) return true;
  if (Array.isArray(value)) return value.every(isEmpty);
  if (!isBlock(value)) return false;
  for (const name in value) if (!isEmpty(value[name])) return false;
  return true;
}

export const textOf = (value: Json | undefined): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;
export const recordOf = (value: Json | undefined): Attributes => (isBlock(value) ? value : {});
export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const blocksOf = (value: Json | undefined): Attributes[] => listOf(value).filter(isBlock);
export const textsOf = (value: Json | undefined): string[] =>
  listOf(value).filter((item): item is string => typeof item === "string" && item !== "");

export const dig = (value: Json | undefined, ...steps: (string | number)[]): Json | undefined => follow(value, steps);

export function follow(value: Json | undefined, steps: readonly (string | number)[]): Json | undefined {
  let current = value;
  for (const step of steps) {
    if (Array.isArray(current)) current = current[Number(step)];
    else if (isRecord(current)) current = current[step];
    else return undefined;
  }
  return current;
}

export function someLeaf(value: Json | undefined, test: (leaf: Json | undefined) => boolean): boolean {
  if (Array.isArray(value)) return value.some((item) => someLeaf(item, test));
  if (!isBlock(value)) return test(value);
  for (const name in value) if (someLeaf(value[name], test)) return true;
  return false;
}

/** Terraform knows it already, and another form of the plan would show it. */
export const isHidden = (value: Json | undefined): boolean =>
  someLeaf(value, (leaf) => isSecret(leaf) || (isUnknown(leaf) && leaf.hidden === true));

export function mapLeaves(
  value: Json | undefined,
  change: (leaf: Json | undefined) => Json | undefined,
): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change) ?? null);
  if (!isBlock(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapLeaves(item, change)]));
}
