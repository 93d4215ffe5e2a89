import { blocksOf, recordOf, textsOf } from "@/lib/base/values";
import { siblingTypeNamed } from "@/lib/catalog/siblings";
import type { Row } from "@/lib/diff/rows";
import { differs, keyOf, lineageOf, partsOfPath, rowsWhere, stepsOf, topFieldOf } from "@/lib/diff/rows";
import type { CodedResource, CodedSetting } from "@/lib/model/terraform/code";
import { codeOf, settingIn } from "@/lib/model/terraform/code";
import type { StateResource } from "@/lib/model/terraform/inputs";
import type { Comparison } from "../comparison";
import { comparedRows, sharedAnalysis } from "../comparison";
import type { Resource, Target } from "../resource";
import { attributeAttaching, siblingsOf } from "../siblings";

// What the code, or a plan, says that Terraform will do about a difference.

export const codedResourceOf = ({ workspace, address }: Target): CodedResource | undefined =>
  codeOf(workspace?.state.code, address);

/** Whether the configuration sets what this row compares. */
export function isConfigured({ resource }: Comparison, row: Row): CodedSetting["isSet"] {
  const steps = stepsOf(row, "state");
  const coded = codedResourceOf(resource);
  if (coded) return settingIn(coded, steps).isSet;
  const paths = resource.change?.configured;
  if (paths?.includes(steps.map(({ name }) => name).join("."))) return "yes";
  // A dynamic block is not in a plan, so of blocks it can only say yes.
  return paths && !row.parent && !row.field.fields ? "no" : "maybe";
}

function isIgnored(resource: Resource, row: Row): boolean {
  const path = partsOfPath(row, "state");
  const names = [path[0], ...(topFieldOf(row).holdsTags ? [] : (topFieldOf(row).also ?? []))];
  const covers = ([name, ...rest]: string[]): boolean =>
    name === undefined || (names.includes(name) && rest.every((part, at) => part === path[at + 1]));
  return codedResourceOf(resource)?.ignored.some(covers) ?? false;
}

const rowsWithPlan = sharedAnalysis(
  (comparison) =>
    new Map(rowsWhere(comparedRows(comparison), (row) => differs(row, "state", "aws")).map((row) => [keyOf(row), row])),
);

/** The plan has refreshed it to AWS's value, its configuration sets it, and it plans no change. */
function isLeftByPlan(comparison: Comparison, row: Row): boolean {
  const { change } = comparison.resource;
  if (
    !change?.configured?.includes(
      stepsOf(row, "state")
        .map(({ name }) => name)
        .join("."),
    )
  )
    return false;
  const planned = /^(no-op|update)$/.test(change.action) && rowsWithPlan(comparison).get(keyOf(row));
  if (!planned) return false;
  const isAwsValue = (each: Row): boolean =>
    each.cells.after?.known !== false && !differs(each, "before", "aws") && !differs(each, "after", "aws");
  return rowsWhere([planned], (each) => !isAwsValue(each)).length === 0;
}

/** Why no apply would put the state's value back, though the code has it. */
export function whyLeftAlone(comparison: Comparison, row: Row): string | undefined {
  if (isIgnored(comparison.resource, row)) return "The code has it under ignore_changes, so Terraform leaves it.";
  return isLeftByPlan(comparison, row)
    ? "The plan has seen AWS's value and leaves it: the code now says the same, or ignores it."
    : undefined;
}

/** The resources, such as attachments, that are meant to put into AWS what it lacks here. */
export function siblingsBehind({ estate, resource }: Comparison, row: Row): StateResource[] {
  const top = topFieldOf(row);
  const key = lineageOf(row)[1]?.member;
  const live = textsOf(row.cells.aws?.raw);
  return siblingsOf(estate.siblings, resource).filter(({ type, attributes }) => {
    const sibling = siblingTypeNamed(type);
    const attached = sibling?.attaches?.(attributes);
    if (attached) return attributeAttaching(attached) === top.name && !live.includes(attached);
    const added = sibling?.adds?.(attributes, {})[top.name];
    if (!top.holdsTags) return textsOf(added).some((each) => !live.includes(each));
    return key !== undefined && (Object.hasOwn(recordOf(added), key) || blocksOf(added).some((tag) => tag.key === key));
  });
}
