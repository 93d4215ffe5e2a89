// A short cut past `align`: most fields of most resources are spelled the very same in the state and in AWS, or in
// ways that plainly mean the same. Those need no rows and no canonical form.

import { type Attributes, isBlank, isBlock, isDigest, type Json, recordOf } from "@/lib/base/values";
import { type Field, fieldsLeadingTo, isCompared } from "./field";

type Value = Json | undefined;

const comparedFields = fieldsLeadingTo(isCompared);

function isUnset({ type, awsDefault, zeroCounts, nesting, presenceMatters, fields }: Field, value: Value): boolean {
  if (isBlank(value)) return true;
  if (value === false) return type === "bool" && !awsDefault;
  if (value === 0) return type === "number" && !zeroCounts;
  const only = Array.isArray(value) && value.length === 1 ? value[0] : value;
  if (!isBlock(only)) return awsDefault !== undefined && only === awsDefault;
  return nesting === "single" && !presenceMatters && fields !== undefined && areBlocksAlike(fields, only, {});
}

function areBlocksAlike(fields: readonly Field[], state: Attributes, aws: Attributes): boolean {
  for (const field of comparedFields(fields)) if (mayDiffer(field, state, aws)) return false;
  return true;
}

function areListsAlike(field: Field, a: Json[], b: Json[]): boolean {
  if (a.length !== b.length) return false;
  if (a.every((each, at) => areAlike(field, each, b[at]))) return true;
  if (field.type !== "strings" || field.ordered) return false;
  const sorted = b.toSorted();
  return a.toSorted().every((each, at) => each === sorted[at]);
}

function areAlike(field: Field, a: Value, b: Value): boolean {
  if (a === b) return true;
  // A state has text where AWS has a flag.
  if (field.type === "tristate" && typeof b === "boolean") return a === String(b);
  if (isBlank(a) || isBlank(b)) return isUnset(field, a) && isUnset(field, b);
  if (Array.isArray(a) && Array.isArray(b)) return areListsAlike(field, a, b);
  if (field.type === "userData" && isDigest(a) && isDigest(b) && !a.secret) return a.$digest[0] === b.$digest[0];
  return field.fields !== undefined && isBlock(a) && isBlock(b) && areBlocksAlike(field.fields, a, b);
}

/** The state can have them twice: the resource's own, and all with the provider's default_tags. */
function areTagsAlike({ name, also: [allName = name] = [] }: Field, state: Attributes, aws: Attributes): boolean {
  const own = recordOf(state[name]);
  const all = recordOf(state[allName]);
  const live = recordOf(aws[name]);
  for (const key in own) if (own[key] !== live[key]) return false;
  for (const key in all) if (all[key] !== live[key]) return false;
  for (const key in live) if (own[key] !== live[key] && all[key] !== live[key]) return false;
  return true;
}

function mayDiffer(field: Field, state: Attributes, aws: Attributes): boolean {
  const { name, also, view } = field;
  if (field.type === "map") return !areTagsAlike(field, state, aws);
  // Which disk is the root depends on the image.
  if (field.holdsDisks && field.members) return true;
  if (also?.some((other) => !areAlike(field, state[other], aws[other]))) return true;
  if (!view) return !areAlike(field, state[name], aws[name]);
  return !areAlike(field, view(state, { state, aws }), view(aws, { state, aws }));
}

/** Leaves out only fields that cannot differ. */
export const fieldsThatMayDiffer = (fields: readonly Field[], state: Attributes, aws: Attributes): Field[] =>
  comparedFields(fields).filter((field) => mayDiffer(field, state, aws));
