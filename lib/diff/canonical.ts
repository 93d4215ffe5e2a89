import { type Attributes, isDigest, isSecret, type Json } from "@/lib/base/values";
import type { Field, Surroundings } from "./field";

/** Parts a set's members, and user data's alternative digests. No AWS value holds it. */
const SEPARATOR = "\u0000";

function leafText(value: Json | undefined, surroundings: Surroundings): string {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return "";
  if (isSecret(value)) return surroundings.reveal(value) ?? `secret:${value.$digest[0]}`;
  if (isDigest(value)) return value.$digest.join(SEPARATOR);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function collectionText(field: Field, value: Json | undefined, surroundings: Surroundings): string {
  const written = (Array.isArray(value) ? value : [value]).map((item) => leafText(item, surroundings));
  const parts = field.joined
    ? written
        .join(",")
        .split(",")
        .map((part) => part.trim())
    : written;
  const members = parts.filter(Boolean);
  return (field.ordered || members.length < 2 ? members : [...new Set(members)].sort()).join(SEPARATOR);
}

/** One text for every spelling of a value; `undefined` for every spelling of "not set", the default included. */
export function canonicalOf(
  field: Field,
  value: Json | undefined,
  owner: Attributes,
  surroundings: Surroundings,
): string | undefined {
  const written =
    field.joined || Array.isArray(value) ? collectionText(field, value, surroundings) : leafText(value, surroundings);
  if (written === "") return undefined;
  if (field.type === "bool") return written === String(field.awsDefault ?? false) ? undefined : written;
  if (field.type === "number" && written === "0" && !field.zeroCounts) return undefined;
  const canonical = field.canonical ? field.canonical(written, owner, surroundings) : written;
  if (field.awsDefault === undefined) return canonical;
  const awsDefault = String(field.awsDefault);
  return canonical === (field.canonical?.(awsDefault, owner, surroundings) ?? awsDefault) ? undefined : canonical;
}

export const tagValueOf = (value: Json | undefined, surroundings: Surroundings): string | undefined =>
  value === undefined || value === null ? undefined : leafText(value, surroundings);

export function sameCanonical(field: Field, a: string | undefined, b: string | undefined): boolean {
  if (a === b) return true;
  return (
    field.type === "userData" &&
    a !== undefined &&
    b !== undefined &&
    a.split(SEPARATOR).some((digest) => b.includes(digest))
  );
}
