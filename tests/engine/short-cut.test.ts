// Fields that look alike are never aligned. That must hide no difference that aligning them would show.

import fc from "fast-check";
import { expect, it } from "vitest";
import { align } from "@/lib/diff/align";
import { fieldsThatMayDiffer } from "@/lib/diff/alike";
import { keyOf } from "@/lib/diff/rows";
import { estateOf } from "@/lib/engine";
import { comparisonOf, expectedOf } from "@/lib/engine/comparison";
import { driftedRows } from "@/lib/engine/drift/differences";
import { CASE_NAMES, caseNamed, inputsOfFiles } from "../support/cases";

const comparisons = [];
for (const name of CASE_NAMES) {
  const estate = estateOf(await inputsOfFiles(caseNamed(name).files));
  const all = estate.resources.map((resource) => comparisonOf(estate, resource));
  comparisons.push(...all.filter((each) => each.aws && expectedOf(each)));
}

function expectNothingHidden({ resource, surroundings }, state, aws) {
  const { fields } = resource.definition;
  const drifted = (some) => driftedRows(align(some, { state, aws }, surroundings), surroundings).map(keyOf);
  expect(drifted(fieldsThatMayDiffer(fields, state, aws)), resource.address).toEqual(drifted(fields));
}

it("hides nothing in any case", () => {
  expect(comparisons.length).toBeGreaterThan(100);
  for (const each of comparisons) expectNothingHidden(each, expectedOf(each), each.aws);
});

const placesIn = (value) =>
  Object.entries(value).flatMap(([key, inner]) => [
    [value, key],
    ...(inner && typeof inner === "object" && !inner.$digest && !inner.$unknown ? placesIn(inner) : []),
  ]);

/** Another value of the same type, or none. */
function changed(value, at) {
  if (Array.isArray(value)) return [[], value.toReversed(), value.slice(1), [...value, ...value.slice(0, 1)]][at % 4];
  if (typeof value === "boolean") return [!value, null][at % 2];
  if (typeof value === "number") return [0, -1, 300, value + 1, null][at % 5];
  if (typeof value === "string") return ["", "true", "false", "Default", value.toUpperCase(), null][at % 6];
  return value && !value.$digest ? { ...value, ...JSON.parse('{"__proto__": "x"}') } : value;
}

it("hides nothing once a value on either side is changed", () =>
  fc.assert(
    fc.property(fc.array(fc.noBias(fc.nat()), { minLength: 4, maxLength: 4 }), ([which, side, where, how]) => {
      const comparison = comparisons[which % comparisons.length];
      const sides = structuredClone([expectedOf(comparison), comparison.aws]);
      const places = placesIn(sides[side % 2]);
      const [owner, key] = places[where % places.length];
      owner[key] = changed(owner[key], how);
      expectNothingHidden(comparison, ...sides);
    }),
    { seed: 26, numRuns: 8000 },
  ));
