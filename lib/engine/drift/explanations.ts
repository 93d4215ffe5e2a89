// Differences that something other than Terraform makes by design.

import { listed } from "@/lib/base/words";
import { scalingPolicies } from "@/lib/catalog/listings/scaling-policies";
import { scalingTargets } from "@/lib/catalog/listings/scaling-targets";
import { scheduledActions } from "@/lib/catalog/listings/scheduled-actions";
import { SCALING_TARGET_TYPE } from "@/lib/catalog/siblings";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { spotFleet } from "@/lib/catalog/types/spot-fleet";
import { show } from "@/lib/diff/display";
import type { Row } from "@/lib/diff/rows";
import { lineageOf } from "@/lib/diff/rows";
import type { Unread } from "@/lib/model/aws/lookups";
import type { Comparison } from "../comparison";
import { isServiceTag } from "../owners";
import { siblingsOf } from "../siblings";
import { siblingsBehind, whyLeftAlone } from "./in-code";
import { scheduleThatSet } from "./schedules";

export type Explanation =
  | { by: "scaling" | "service" | "addition"; summary: string; evidence?: string[] }
  | { by: "ignore_tags" | "sibling" }
  | { by: "terraform"; reason: string }
  | { by: "unread"; unread: Unread; question: string }
  | { by: "nothing"; evidence: string[] };

const unexplained = (...evidence: string[]): Explanation => ({ by: "nothing", evidence });

function desiredCapacity({ resource: { name }, aws, lookups }: Comparison, was: string): Explanation {
  const policies = lookups
    .where(scalingPolicies, "AutoScalingGroupName", name)
    .filter(({ Enabled }) => Enabled !== false);
  return {
    by: "scaling",
    summary: `The desired capacity of ${name} moved from ${was} to ${aws?.desired_capacity}, inside its bounds of ${aws?.min_size} to ${aws?.max_size}.`,
    evidence:
      policies.length > 0 ? [`Scaling policies: ${listed(policies.map(({ PolicyName }) => PolicyName).sort())}.`] : [],
  };
}

function sizeBound(comparison: Comparison, bound: "min_size" | "max_size"): Explanation {
  const { resource, aws, lookups } = comparison;
  const schedule = scheduleThatSet(comparison, bound);
  if (schedule)
    return {
      by: "scaling",
      summary: `The scheduled action ${schedule} set ${bound} of ${resource.name} to ${aws?.[bound]}.`,
    };
  const absence = lookups.absence(scheduledActions);
  if (absence.status === "gone") return unexplained("No scheduled action that has run sets this value.");
  if (lookups.statusOf(scheduledActions) === "absent")
    return unexplained("Scheduled actions were not listed, and the states hold none that sets this value.");
  return { by: "unread", unread: absence, question: `Whether a schedule moved ${bound} of ${resource.name}` };
}

function fleetCapacity({ estate, resource, aws, lookups }: Comparison, was: string): Explanation {
  const now = Number(aws?.target_capacity ?? 0);
  const target = lookups.find(scalingTargets, `spot-fleet-request/${resource.awsId}`);
  const inStates = siblingsOf(estate.siblings, resource, SCALING_TARGET_TYPE).map(({ attributes }) => [
    attributes.min_capacity,
    attributes.max_capacity,
  ]);
  const ranges = target.status === "found" ? [[target.item.MinCapacity, target.item.MaxCapacity]] : inStates;
  const range = ranges.find(([min, max]) => now >= Number(min ?? 0) && now <= Number(max ?? now));
  if (range)
    return {
      by: "scaling",
      summary: `The target capacity of ${resource.name} moved from ${was} to ${now}, inside its scaling target's bounds of ${range[0]} to ${range[1]}.`,
    };
  if (ranges.length > 0) return unexplained("That is outside the bounds of its scaling target.");
  if (target.status === "unread" && lookups.statusOf(scalingTargets) !== "absent")
    return {
      by: "unread",
      unread: target,
      question: `Whether a scaling policy moved the capacity of ${resource.name}`,
    };
  return unexplained("No scaling target is known for this fleet.");
}

function tag({ resource }: Comparison, row: Row, key: string): Explanation {
  const ignored = resource.workspace?.plan?.ignoredTags;
  if (ignored?.keys.includes(key) || ignored?.prefixes.some((prefix) => key.startsWith(prefix)))
    return { by: "ignore_tags" };
  const isAdded = row.member === key && row.cells.state?.value === undefined;
  return isAdded && isServiceTag(key)
    ? { by: "service", summary: `A service added the tag ${key} to ${resource.name}, and needs it.` }
    : unexplained();
}

/** What a sibling owns is not the resource's to ignore. */
export function explanationOf(comparison: Comparison, row: Row): Explanation {
  const explanation = byDesign(comparison, row);
  if (explanation.by !== "nothing" && explanation.by !== "unread") return explanation;
  const reason = whyLeftAlone(comparison, row);
  return reason && siblingsBehind(comparison, row).length === 0 ? { by: "terraform", reason } : explanation;
}

function byDesign(comparison: Comparison, row: Row): Explanation {
  const [top, member] = lineageOf(row);
  if (top?.field.holdsTags && member?.member !== undefined) return tag(comparison, row, member.member);
  const { definition, live } = comparison.resource;
  const excuse = live && definition.excuse?.(row, live, comparison.surroundings);
  if (excuse) return excuse;
  if (row.parent || (definition !== autoScalingGroup && definition !== spotFleet)) return unexplained();
  const { name } = row.field;
  const was = (): string => show(row.cells.state?.raw ?? 0);
  if (name === "desired_capacity") return desiredCapacity(comparison, was());
  if (name === "min_size" || name === "max_size") return sizeBound(comparison, name);
  return name === "target_capacity" ? fleetCapacity(comparison, was()) : unexplained();
}
