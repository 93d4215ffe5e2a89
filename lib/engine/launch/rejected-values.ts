// For rules about a value that AWS rejects whatever else is true.

import type { Attributes } from "@/lib/base/values";
import { blocksOf } from "@/lib/base/values";
import type { Reference } from "@/lib/catalog/references";
import type { Field } from "@/lib/diff/field";
import type { Comparison } from "../comparison";
import type { Target } from "../resource";
import type { Passed, RuleFacts } from "../results";
import { notApplicable } from "../results";
import type { Rule } from "../rule";
import type { Fault } from "./references";
import { launchablesOf, usesIn } from "./references";
import { resultsOfUses } from "./value-results";

export interface RejectedValue extends Pick<Reference, "path" | "key" | "value"> {
  fault: Fault;
}

type FieldValue = { field: Field; owner: Attributes; path: string; key: string };

/** Every value of the fields that `isOfInterest` picks, at any depth, with the block that holds it. */
export function valuesOfFields(
  fieldsOfInterest: (fields: readonly Field[]) => Field[],
  fields: readonly Field[],
  attributes: Attributes,
): FieldValue[] {
  const found: FieldValue[] = [];
  function search(table: readonly Field[], owner: Attributes, pathAbove: string, keyAbove: string): void {
    for (const field of fieldsOfInterest(table)) {
      if (!owner[field.name]) continue;
      const path = pathAbove + field.name;
      const key = keyAbove + field.name;
      if (!field.fields) found.push({ field, owner, path, key });
      else
        for (const [at, member] of blocksOf(owner[field.name]).entries())
          search(
            field.fields,
            member,
            `${path}.${at}.`,
            `${key}${member.device_name ? `[${member.device_name}]` : ""}.`,
          );
    }
  }
  search(fields, attributes, "", "");
  return found;
}

interface Definition extends Omit<RuleFacts, "verdict"> {
  title: string;
  rejectedIn(attributes: Attributes, comparison: Comparison): RejectedValue[];
}

export function valueRule(definition: Definition): Rule {
  const facts: RuleFacts = { ...definition, verdict: "broken" };
  return {
    ...facts,
    check(comparison) {
      const { resource } = comparison;
      const { now, planned } = launchablesOf(comparison);
      if (now.length + planned.length === 0) return notApplicable();
      const rejectedIn = (attributes: Attributes): RejectedValue[] => definition.rejectedIn(attributes, comparison);
      const sound = now.filter(({ attributes }) => rejectedIn(attributes).length === 0);
      const launchers = new Set<Target>();
      for (const { launches } of sound) for (const { launcher } of launches) launchers.add(launcher);
      const accepted: Passed = { outcome: "passed", launchers: [...launchers] };
      if (sound.length === now.length && planned.length === 0) return accepted;
      const uses = { now: usesIn(resource, now, rejectedIn), planned: usesIn(resource, planned, rejectedIn) };
      return [accepted, ...resultsOfUses(facts, comparison, uses, ({ fault }) => fault)];
    },
  };
}
