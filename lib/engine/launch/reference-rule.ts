// What the rules about references share: each judges one reference, and this finds the references.

import type { Reference } from "@/lib/catalog/references";
import type { ListingKind, Referent } from "@/lib/model/aws/lookups";
import type { Comparison } from "../comparison";
import { rejectedReferencesIn } from "../plan/errors";
import type { Problem, Result, Results, RuleFacts } from "../results";
import { notApplicable, passedUnless, unused } from "../results";
import type { Rule } from "../rule";
import type { Following, ValueResult } from "./references";
import { isLeaked, launchablesOf, referenceUsesOf } from "./references";
import { failureAt, resultsOfUses } from "./value-results";

interface Definition extends RuleFacts {
  /** The kinds of reference that it follows, or a test of its own. */
  to: Referent[] | ((reference: Reference) => boolean);
  reads: ListingKind<never>[];
  /** It works out by itself what the plan does to what is referred to. */
  knowsThePlan?: boolean;
  judge(reference: Reference, following: Following): ValueResult;
}

export type ReferenceRule = Rule & { check(comparison: Comparison): Results };

const follows = ({ to }: Definition, reference: Reference): boolean =>
  Array.isArray(to) ? to.includes(reference.to) && !isLeaked(reference.value) : to(reference);

function judgeReference(definition: Definition, reference: Reference, following: Following): ValueResult {
  const { knowsThePlan, judge } = definition;
  const { estate, target, when } = following;
  const isDestroyed =
    when === "planned" && estate.future?.destroyed(reference.to.listing, target.region, reference.value);
  return isDestroyed && !knowsThePlan
    ? notApplicable("The plan destroys what it refers to.")
    : judge(reference, following);
}

export function referenceRule(definition: Definition): ReferenceRule {
  const isFollowed = (reference: Reference): boolean => follows(definition, reference);
  return {
    ...definition,
    check(comparison) {
      const { estate, resource: target } = comparison;
      const { now, planned } = launchablesOf(comparison);
      if (now.length + planned.length === 0) return notApplicable();
      const uses = referenceUsesOf(comparison);
      if (!uses.all.some(isFollowed)) return unused();
      const results = resultsOfUses(definition, comparison, uses, (reference, when) =>
        isFollowed(reference)
          ? judgeReference(definition, reference, { estate, target, aws: estate.awsAt(when, target.region), when })
          : undefined,
      );
      return [unused(), ...results];
    },
    checkState(estate, workspace) {
      const results = rejectedReferencesIn(estate, workspace).flatMap(({ target, reference }): Result | [] => {
        const following: Following = { estate, target, aws: estate.world.in(target.region), when: "now" };
        const result = isFollowed(reference) ? judgeReference(definition, reference, following) : undefined;
        if (result?.outcome !== "failed") return result ? { ...result, target, origin: "plan", reference } : [];
        const more: Partial<Problem> = { origin: "plan", values: { plan: reference.value } };
        return failureAt(definition, target, reference, result, "AWS refused it during the apply.", more);
      });
      return passedUnless(results);
    },
  };
}
