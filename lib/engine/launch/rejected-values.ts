// For rules about a value that AWS rejects whatever else is true.

import type { Attributes } from "@/lib/base/values";
import { blocksOf } from "@/lib/base/values";
import type { Reference } from "@/lib/catalog/references";
import type { Field } from "@/lib/diff/field";
import type { Resource } from "../resource";
import type { Rule, RuleFacts } from "../rule";
import type { Fault } from "./reference-rule";
import { launchablesOf, reportUses, usesIn } from "./reference-rule";

export interface RejectedValue extends Pick<Reference, "path" | "key" | "value"> {
  fault: Fault;
}

/** Every value of the fields that `isOfInterest` picks, at any depth, with the block that holds it. */
export function* valuesOfFields(
  fieldsOfInterest: (fields: readonly Field[]) => Field[],
  fields: readonly Field[],
  owner: Attributes,
  above = { path: "", key: "" },
): Generator<{ field: Field; owner: Attributes; path: string; key: string }> {
  for (const field of fieldsOfInterest(fields)) {
    if (!owner[field.name]) continue;
    const [path, key] = [above.path + field.name, above.key + field.name];
    if (!field.fields) yield { field, owner, path, key };
    for (const [at, member] of blocksOf(field.fields && owner[field.name]).entries()) {
      const device = member.device_name ? `[${member.device_name}]` : "";
      yield* valuesOfFields(fieldsOfInterest, field.fields ?? [], member, {
        path: `${path}.${at}.`,
        key: `${key}${device}.`,
      });
    }
  }
}

interface Definition extends Omit<RuleFacts, "verdict"> {
  /** What must hold, as the list of checks puts it. */
  title: string;
  rejectedIn(attributes: Attributes, resource: Resource): RejectedValue[];
}

export type ValueRule = Rule & Definition;
export const isValueRule = (rule: Rule): rule is ValueRule => "rejectedIn" in rule;

export function valueRule(definition: Definition): ValueRule {
  const facts: RuleFacts = { ...definition, verdict: "broken" };
  return {
    ...definition,
    ...facts,
    check(comparison) {
      const { resource } = comparison;
      const { now, planned } = launchablesOf(comparison);
      if (now.length + planned.length === 0) return undefined;
      const rejectedIn = (attributes: Attributes): RejectedValue[] => definition.rejectedIn(attributes, resource);
      if (planned.length === 0 && now.every(({ attributes }) => rejectedIn(attributes).length === 0)) return [];
      const uses = { now: usesIn(resource, now, rejectedIn), planned: usesIn(resource, planned, rejectedIn) };
      return reportUses(facts, comparison, uses, ({ fault }) => fault);
    },
  };
}
