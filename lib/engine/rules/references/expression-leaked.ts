import { textOf } from "@/lib/base/values";
import type { ReferenceRule } from "../../launch/reference-rule";
import { isLeaked, outcomeOfFault, referenceRule } from "../../launch/reference-rule";
import type { Resource } from "../../resource";
import type { Outcome } from "../../rule";

const inReferences = referenceRule({
  name: "expression-leaked",
  verdict: "broken",
  severity: "high",
  meaning: "The text of an unresolved Terraform expression became a name in the state or in AWS.",
  to: ({ value }) => isLeaked(value),
  judge: ({ value }) => ({
    problem: `${value} is the text of a Terraform expression that was never resolved.`,
    fix: "Apply what the expression reads first (terraform apply -target), then apply again.",
  }),
});

function inOwnName(resource: Resource): Outcome[] {
  const name = textOf(resource.stored?.attributes.name) ?? resource.name;
  if (!resource.stored || !isLeaked(name)) return [];
  const fault = {
    problem: `The name ${name} is the text of a Terraform expression that was never resolved.`,
    fix: "Apply what the expression reads first (terraform apply -target), then replace this resource.",
  };
  return [
    outcomeOfFault(inReferences, resource, { path: "name", key: "name", value: name }, fault, "", {
      values: { state: name },
    }),
  ];
}

export const expressionLeaked: ReferenceRule = {
  ...inReferences,
  check: (comparison) => [...(inReferences.check?.(comparison) ?? []), ...inOwnName(comparison.resource)],
};
