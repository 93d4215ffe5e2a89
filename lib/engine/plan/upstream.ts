import { append, groupBy, unique } from "@/lib/base/collections";
import { textOf, textsOf } from "@/lib/base/values";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import type { Row } from "@/lib/diff/rows";
import { topFieldOf } from "@/lib/diff/rows";
import { withoutKeys } from "@/lib/model/terraform/addresses";
import type { Plan, PlannedChange } from "@/lib/model/terraform/inputs";

const identitiesOf = ({ before }: PlannedChange): string[] =>
  unique(["id", "arn", "name"].map((name) => textOf(before?.[name])));

/** Finds the changes that an unknown value waits for: by the value that it has now, else by what its expression names. */
export function upstreamFinder(plan: Plan): (change: PlannedChange, row: Row) => PlannedChange[] {
  const acting = plan.changes.filter(({ action }) => action !== "no-op" && action !== "delete");
  const byAddress = groupBy(acting, ({ address }) => withoutKeys(address));
  const byValue = new Map<string, PlannedChange[]>();
  // A group often shares its name with what it launches from, and nothing waits for a group.
  for (const change of acting.filter(({ type }) => type !== autoScalingGroup.type))
    for (const value of identitiesOf(change)) append(byValue, value, change);

  return (change, row) => {
    const owner = row.parent && row.owners.before;
    // A template's version is known by the id that stands beside it.
    const templateId = row.field.name === "version" ? (owner?.id ?? owner?.launch_template_id) : undefined;
    const values = textsOf([row.cells.before?.raw ?? null, templateId ?? null].flat());
    const byItsValue = values.flatMap((value) => byValue.get(value) ?? []).filter((other) => other !== change);
    const named = (change.references[topFieldOf(row).name] ?? []).flatMap((reference) => {
      const steps = reference.split(".");
      return steps.flatMap((_, at) => byAddress.get(steps.slice(0, at + 1).join(".")) ?? []);
    });
    const both = byItsValue.filter((other) => named.includes(other));
    if (both.length > 0) return both;
    return named.length > 0 ? named.filter((other) => other !== change) : byItsValue;
  };
}
