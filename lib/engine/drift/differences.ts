// The state against AWS, field by field.

import { align } from "@/lib/diff/align";
import { fieldsThatMayDiffer } from "@/lib/diff/alike";
import { NOT_SET, showCell } from "@/lib/diff/display";
import type { Side, Surroundings } from "@/lib/diff/field";
import { excerptOfOrder, isOrder } from "@/lib/diff/order";
import type { Row } from "@/lib/diff/rows";
import { differs, keyOf, lineageOf, pathOf, rowsWhere } from "@/lib/diff/rows";
import type { Comparison } from "../comparison";
import { expectedOf, sharedAnalysis } from "../comparison";
import type { Problem, Result, Results } from "../results";
import { failed, notApplicable, passedUnless } from "../results";
import type { Rule } from "../rule";
import type { Explanation } from "./explanations";
import { explanationOf } from "./explanations";

/** The provider's way of reading explains any difference between this side and AWS. */
export function isReadingQuirk(row: Row, side: Side, surroundings: Surroundings): boolean {
  const [own, live] = [row.owners[side], row.owners.aws];
  return Boolean(row.field.noDriftWhen && own && live && row.field.noDriftWhen(own, live, surroundings));
}

export function driftedRows(rows: Row[], surroundings: Surroundings): Row[] {
  const stops = rowsWhere(rows, (row) => differs(row, "state", "aws") || isReadingQuirk(row, "state", surroundings));
  return stops.filter((row) => !isReadingQuirk(row, "state", surroundings));
}

export const unplacedReason = (row: Row): string | undefined => lineageOf(row).find((step) => step.unplaced)?.unplaced;

export interface Difference {
  row: Row;
  explanation: Explanation;
  /** Where it is, and its two values. */
  place: Pick<Problem, "target"> & { attribute: string; attributeKey: string; values: { state: string; aws: string } };
}

/** Nothing when there is no state, or nothing in AWS, to compare. */
export const driftOf = sharedAnalysis((comparison): { rows: Row[]; differences: Difference[] } | undefined => {
  const { resource, aws, surroundings } = comparison;
  const state = expectedOf(comparison);
  if (!aws || !state || resource.stored?.deposed) return undefined;
  const rows = align(fieldsThatMayDiffer(resource.definition.fields, state, aws), { state, aws }, surroundings);
  const drifted = driftedRows(rows, surroundings);
  const differences = drifted.map((row): Difference => {
    const values = { state: showCell(row, "state") ?? NOT_SET, aws: showCell(row, "aws") ?? NOT_SET };
    return {
      row,
      explanation: explanationOf(comparison, row),
      place: { target: resource, attribute: pathOf(row, "state"), attributeKey: keyOf(row), values },
    };
  });
  return { rows, differences };
});

/** The check of a notice that stands in place of drift. */
export function differencesMadeBy(by: "scaling" | "service" | "addition"): Rule["check"] {
  return (comparison) =>
    judgeDifferences(comparison, ({ explanation, place }) =>
      explanation.by === by ? [failed({ ...place, summary: explanation.summary, evidence: explanation.evidence })] : [],
    );
}

export function judgeDifferences(comparison: Comparison, judge: (difference: Difference) => Result[]): Results {
  const drift = driftOf(comparison);
  return drift ? passedUnless(drift.differences.flatMap(judge)) : notApplicable();
}

function orderInWords(row: Row, name: string): string {
  const [aws, state] = [excerptOfOrder(row, "aws", "state"), excerptOfOrder(row, "state", "aws")];
  const start = `The order of the ${row.field.name} blocks of ${name}`;
  if (state.length + aws.length > 140 || state === aws) return `${start} differs between the state and AWS.`;
  return `${start} is [${aws}] in AWS, and [${state}] in the state.`;
}

export function differenceInWords(row: Row, place: Difference["place"]): string {
  const [{ name }, key, { state, aws }] = [place.target, place.attributeKey, place.values];
  if (isOrder(row)) return orderInWords(row, name);
  if (state.length + aws.length > 140 || state === aws) return `${key} of ${name} differs between the state and AWS.`;
  if (aws === NOT_SET) return `${key} of ${name} is ${state} in the state, and not set in AWS.`;
  return `${key} of ${name} is ${aws} in AWS, and ${state === NOT_SET ? "not set" : state} in the state.`;
}
