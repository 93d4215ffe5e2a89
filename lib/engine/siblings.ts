import { append, groupBy, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, textsOf } from "@/lib/base/values";
import { siblingTypeNamed } from "@/lib/catalog/siblings";
import { typeNamed } from "@/lib/catalog/types";
import type { Sibling } from "@/lib/diff/field";
import type { StateResource } from "@/lib/model/terraform/inputs";
import type { Target } from "./resource";

/** Resources that own part of a judged one, from every state, by the id of what they belong to. */
export type Siblings = Pick<Map<string, StateResource[]>, "get" | "size">;

export function siblingsIn(resources: StateResource[]): Map<string, StateResource[]> {
  const siblings = new Map<string, StateResource[]>();
  for (const resource of resources)
    for (const id of unique(siblingTypeNamed(resource.type)?.belongsTo?.(resource.attributes) ?? []))
      append(siblings, id, resource);
  return siblings;
}

export function siblingsOf(
  siblings: Siblings,
  { awsId, name, region, stored, type: ownType }: Target,
  type?: string,
): StateResource[] {
  if (siblings.size === 0) return [];
  const agrees = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;
  const aliases = (stored && typeNamed(ownType)?.aliasesIn?.(stored.attributes)) ?? [];
  return unique([awsId ?? name, ...aliases])
    .flatMap((id) => siblings.get(id) ?? [])
    .filter(
      (each) => (!type || each.type === type) && agrees(each.region, region) && agrees(each.account, stored?.account),
    );
}

export const attachedBy = (siblings: Sibling[]): string[] =>
  unique(siblings.map(({ type, attributes }) => siblingTypeNamed(type)?.attaches?.(attributes)));

/** The group's attribute that mirrors an attachment. */
export function attributeAttaching(identifier: string): string {
  if (identifier.includes(":vpc-lattice:")) return "traffic_source";
  return identifier.startsWith("arn:") ? "target_group_arns" : "load_balancers";
}

/**
 * What the states as a whole expect. A group's own entry lags its attachments until its next refresh, so where it has
 * attachments, its own list counts only for what AWS has too: that may be attached from a state that we lack.
 */
export function expectedAttributes(stored: Attributes, siblings: Sibling[], aws: Attributes | undefined): Attributes {
  if (siblings.length === 0) return stored;
  const expected = { ...stored };
  for (const [name, attached] of groupBy(attachedBy(siblings), attributeAttaching)) {
    if (name === "traffic_source") {
      expected[name] = [...blocksOf(stored[name]), ...attached.map((identifier) => ({ identifier }))];
      continue;
    }
    const live = textsOf((aws ?? stored)[name]);
    expected[name] = unique([...textsOf(stored[name]).filter((each) => live.includes(each)), ...attached]);
  }
  for (const { type, attributes } of siblings)
    Object.assign(expected, siblingTypeNamed(type)?.adds?.(attributes, expected));
  return expected;
}
