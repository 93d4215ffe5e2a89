import { append } from "@/lib/base/collections";
import { LIMITS, refuseDeep, refuseMany } from "@/lib/base/limits";
import { type Attributes, type Json, UNKNOWN } from "@/lib/base/values";
import type { AttributeSchema } from "@/lib/model/terraform/inputs";

export const UNKNOWN_PLACEHOLDER = "74D93920-ED26-11E3-AC10-0800200C9A66";

/** Dotted paths folded into a tree. States hold a string at each path, old plans an old and a new one. */
export interface FlatNode<T> {
  shape: "leaf" | "object" | "list";
  schema?: AttributeSchema;
  /** The leaf's value, or a collection's count. */
  value?: T;
  children: Map<string, FlatNode<T>>;
}
type Entry<T> = [path: string, value: T];

function byFirstStep<T>(entries: Entry<T>[]): Map<string, Entry<T>[]> {
  const groups = new Map<string, Entry<T>[]>();
  for (const [path, value] of entries) {
    const dot = path.indexOf(".");
    append(groups, dot < 0 ? path : path.slice(0, dot), [dot < 0 ? "" : path.slice(dot + 1), value]);
  }
  return groups;
}

const leaf = <T>(value: T | undefined, schema?: AttributeSchema): FlatNode<T> => ({
  shape: "leaf",
  schema,
  value,
  children: new Map(),
});

function nestAttribute<T>(entries: Entry<T>[], schema: AttributeSchema | undefined, depth: number): FlatNode<T> {
  refuseDeep(depth);
  const inner = entries.filter(([path]) => path !== "" && path !== "#" && path !== "%");
  const count = entries.find(([path]) => path === "#" || path === "%");
  if (!count && inner.length === 0) return leaf(entries[0]?.[1], schema);

  const typed = schema && schema.type !== "any";
  const isMap = typed
    ? schema.type === "map"
    : count?.[0] === "%" || inner.some(([path]) => !/^~?\d+(\.|$)/.test(path));
  // Map keys hold dots, so all that follows the prefix is the key.
  if (isMap)
    return {
      shape: "object",
      schema,
      value: count?.[1],
      children: new Map(inner.map(([key, value]) => [key, leaf(value)])),
    };

  const members = byFirstStep(inner);
  refuseMany(members.size, LIMITS.blockMembers, "members in one attribute");
  const nestMember = (member: Entry<T>[]): FlatNode<T> =>
    schema?.fields
      ? nestObject(member, schema.fields, depth + 1)
      : nestAttribute(member, schema?.type === "maps" ? { name: "", type: "map" } : undefined, depth + 1);
  return {
    shape: "list",
    schema,
    value: count?.[1],
    children: new Map([...members].map(([key, member]) => [key, nestMember(member)])),
  };
}

export function nestObject<T>(entries: Entry<T>[], fields: readonly AttributeSchema[], depth = 0): FlatNode<T> {
  const attributes = [...byFirstStep(entries)].map(([name, inner]): [string, FlatNode<T>] => [
    name,
    nestAttribute(
      inner,
      fields.find((field) => field.name === name),
      depth,
    ),
  ]);
  return { shape: "object", children: new Map(attributes) };
}

/** By the attribute's type and never by look: "0" is also a number, and a tag's value is always a string. */
export function typedScalar(text: string, schema: AttributeSchema | undefined): Json {
  if (text === UNKNOWN_PLACEHOLDER) return UNKNOWN;
  if (text === "") return "";
  if (schema?.type === "number") return Number.isNaN(Number(text)) ? text : Number(text);
  if (schema?.type === "bool") return text === "true" || text === "1";
  if (schema?.type === "tristate") return text === "1" ? "true" : text === "0" ? "false" : text;
  return text;
}

/** A set's keys are hashes, and a list's are small. */
export const isPosition = (key: string): boolean => /^\d{1,3}$/.test(key);

function expandNode(node: FlatNode<string>): Json {
  if (node.shape === "leaf") return typedScalar(node.value ?? "", node.schema);
  if (node.value === UNKNOWN_PLACEHOLDER) return UNKNOWN;
  // The count wins over leftover children.
  const children = node.value === "0" ? [] : [...node.children];
  if (node.shape === "object") return Object.fromEntries(children.map(([name, child]) => [name, expandNode(child)]));
  const positional = children.every(([key]) => isPosition(key));
  const ordered = positional
    ? children
        .sort(([a], [b]) => Number(a) - Number(b))
        .filter(([key], at) => at === 0 || !(Number(key) >= Number(node.value)))
    : children;
  return ordered.map(([, child]) => expandNode(child));
}

export const flatEntries = (flat: Attributes): Entry<string>[] =>
  Object.entries(flat).map(([path, value]) => [path, String(value ?? "")]);

export const expandFlatmap = (flat: Attributes, fields: readonly AttributeSchema[]): Attributes =>
  expandNode(nestObject(flatEntries(flat), fields)) as Attributes;
