import { textOf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { show } from "@/lib/diff/display";
import { lineageOf, type Row } from "@/lib/diff/rows";
import type { Examined } from "../context";
import { type Draft, notRead } from "../draft";
import { isServiceTag } from "../owners";
import { siblingsOf } from "../siblings";

/** What to say in place of drift. `{ evidence }` alone keeps it drift; "ignored" drops it. */
export type Excuse = Partial<Draft> | "ignored" | undefined;

function desiredCapacity({ context, subject, aws }: Examined, was: string): Excuse {
  const policies = context.world
    .where("policies", subject.region, "group", (policy) => policy.AutoScalingGroupName, subject.name)
    .filter((policy) => policy.Enabled !== false);
  return {
    rule: "capacity-moved",
    summary: `The desired capacity of ${subject.name} moved from ${was} to ${aws?.desired_capacity}, inside its bounds of ${aws?.min_size} to ${aws?.max_size}.`,
    evidence:
      policies.length > 0 ? [`Scaling policies: ${listed(policies.map((policy) => policy.PolicyName).sort())}.`] : [],
  };
}

function bound({ context, subject, aws }: Examined, name: "min_size" | "max_size"): Excuse {
  const { world, siblings } = context;
  const now = aws?.[name];
  const live = world.where(
    "scheduledActions",
    subject.region,
    "group",
    (action) => action.AutoScalingGroupName,
    subject.name,
  );
  const setters = [
    ...live
      .filter((action) => (name === "min_size" ? action.MinSize : action.MaxSize) === now)
      .map((action) => action.ScheduledActionName),
    // A one-off action leaves the listing once it has run.
    ...siblingsOf(siblings, subject, "aws_autoscaling_schedule")
      .filter(({ attributes }) => Number(attributes[name] ?? -1) === now)
      .map(({ attributes, address }) => textOf(attributes.scheduled_action_name) ?? address),
  ];
  if (setters.length > 0)
    return {
      rule: "capacity-moved",
      summary: `The scheduled action ${setters.sort()[0]} set ${name} of ${subject.name} to ${now}.`,
    };
  const listing = world.absence("scheduledActions", subject.region);
  if (listing.status === "gone") return { evidence: ["No scheduled action sets this value."] };
  if (world.listing("scheduledActions", subject.region)?.status === "absent")
    return { evidence: ["Scheduled actions were not listed, and the states hold none that sets this value."] };
  return notRead(subject, listing, `Whether a schedule moved ${name} of ${subject.name}`);
}

function fleetCapacity({ context, subject, aws }: Examined, was: string): Excuse {
  const { world, siblings } = context;
  const now = Number(aws?.target_capacity ?? 0);
  const target = world.find("scalingTargets", subject.region, `spot-fleet-request/${subject.awsId}`);
  const ranges =
    target.status === "found"
      ? [[target.item.MinCapacity, target.item.MaxCapacity]]
      : siblingsOf(siblings, subject, "aws_appautoscaling_target").map(({ attributes }) => [
          attributes.min_capacity,
          attributes.max_capacity,
        ]);
  const range = ranges.find(([min, max]) => now >= Number(min ?? 0) && now <= Number(max ?? now));
  if (range)
    return {
      rule: "capacity-moved",
      summary: `The target capacity of ${subject.name} moved from ${was} to ${now}, inside its scaling target's bounds of ${range[0]} to ${range[1]}.`,
    };
  if (ranges.length > 0) return { evidence: ["That is outside the bounds of its scaling target."] };
  const failed = target.status === "unread" && world.listing("scalingTargets", subject.region)?.status !== "absent";
  return failed
    ? notRead(subject, target, `Whether a scaling policy moved the capacity of ${subject.name}`)
    : { evidence: ["No scaling target is known for this fleet."] };
}

function tag({ subject }: Examined, row: Row, key: string): Excuse {
  const ignored = subject.workspace?.plan?.ignoredTags;
  if (ignored?.keys.includes(key) || ignored?.prefixes.some((prefix) => key.startsWith(prefix))) return "ignored";
  const isAdded = row.member === key && row.cells.state?.value === undefined;
  return isAdded && isServiceTag(key)
    ? { rule: "tag-owned-by-service", summary: `A service added the tag ${key} to ${subject.name}, and needs it.` }
    : undefined;
}

/** Differences that something other than Terraform makes by design. */
export function excuseFor(examined: Examined, row: Row): Excuse {
  const [top, member] = lineageOf(row);
  if (top?.field.holdsTags && member?.member !== undefined) return tag(examined, row, member.member);
  if (row.parent) return undefined;
  const { name } = row.field;
  const was = show(row.cells.state?.raw ?? 0);
  if (name === "desired_capacity") return desiredCapacity(examined, was);
  if (name === "min_size" || name === "max_size") return bound(examined, name);
  return name === "target_capacity" ? fleetCapacity(examined, was) : undefined;
}
