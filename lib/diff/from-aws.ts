import { remembered } from "@/lib/base/collections";
import { type Attributes, follow, isBlock, type Json } from "@/lib/base/values";
import type { Field, Surroundings } from "./field";

const loosely = (name: string): string => name.replaceAll("_", "").toLowerCase();

interface Reader {
  /** Fields that say where AWS has them. */
  explicit: { field: Field; read(source: Attributes, surroundings: Surroundings): Json | undefined }[];
  /** The others, by the API key that turned out to match. */
  byKey: (key: string) => Field | undefined;
}
const readers = new Map<readonly Field[], Reader>();

function readerFor(fields: readonly Field[]): Reader {
  const read = fields.filter((field) => !field.reading && !field.terraformOnly);
  const implicit = new Map(read.filter((field) => !field.api).map((field) => [loosely(field.name), field]));
  const matches = new Map<string, Field | undefined>();
  return {
    explicit: read.flatMap((field): Reader["explicit"] => {
      if (typeof field.api !== "string") return field.api ? [{ field, read: field.api }] : [];
      const steps = field.api.split(".");
      return [{ field, read: (source) => follow(source, steps) }];
    }),
    byKey: (key) => remembered(matches, key, () => implicit.get(loosely(key))),
  };
}

export const readerOf = (fields: readonly Field[]): Reader =>
  readers.get(fields) ?? remembered(readers, fields, () => readerFor(fields));

function shaped(field: Field, value: Json, surroundings: Surroundings): Json {
  const { fields } = field;
  if (!fields) return value;
  if (!Array.isArray(value)) return isBlock(value) ? [fromAws(fields, value, surroundings)] : [];
  return value.filter(isBlock).map((member) => fromAws(fields, member, surroundings));
}

/** An AWS object in the shape that a refresh would store, so that all sides compare alike. */
export function fromAws(fields: readonly Field[], source: Attributes, surroundings: Surroundings): Attributes {
  const reader = readerOf(fields);
  const attributes: Attributes = {};
  for (const key in source) {
    const field = reader.byKey(key);
    const value = source[key];
    if (field && value !== undefined && value !== null) attributes[field.name] = shaped(field, value, surroundings);
  }
  for (const { field, read } of reader.explicit) {
    const value = read(source, surroundings);
    if (value !== undefined && value !== null) attributes[field.name] = shaped(field, value, surroundings);
  }
  return attributes;
}

const tablesOfOne = new Map<Field, Field[]>();

/** Only this field. A table's reader is kept for good, so each field has one table. */
export const fieldFromAws = (field: Field, source: Attributes, surroundings: Surroundings): Attributes =>
  fromAws(
    remembered(tablesOfOne, field, () => [field]),
    source,
    surroundings,
  );
