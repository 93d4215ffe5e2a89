// A short cut past `align`: most fields of most resources are spelled the very same in the state and in AWS.

import { type Attributes, isBlank, isBlock, type Json } from "@/lib/base/values";
import { type Field, fieldsLeadingTo, isCompared } from "./field";

const comparedFields = fieldsLeadingTo(isCompared);

const isUnset = (field: Field, value: Json | undefined): boolean =>
  isBlank(value) || (value === false && field.type === "bool" && !field.awsDefault);

function areAlike(field: Field, a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return isUnset(field, a) && isUnset(field, b);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((each, at) => areAlike(field, each, b[at]));
  if (field.fields && isBlock(a) && isBlock(b))
    return !comparedFields(field.fields).some((inner) => mayDiffer(inner, a, b));
  return JSON.stringify(a) === JSON.stringify(b);
}

/** A view, or a split of disks, reads more than its own attribute. */
const mayDiffer = (field: Field, state: Attributes, aws: Attributes): boolean =>
  field.view !== undefined ||
  field.members !== undefined ||
  !areAlike(field, state[field.name], aws[field.name]) ||
  field.also?.some((name) => !areAlike(field, state[name], aws[name])) === true;

/** Leaves out only fields that cannot differ. */
export const fieldsThatMayDiffer = (fields: readonly Field[], state: Attributes, aws: Attributes): Field[] =>
  comparedFields(fields).filter((field) => mayDiffer(field, state, aws));
