// Which scheduled actions can have set a group's size.

import { byText } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { textOf } from "@/lib/base/values";
import { listed, utcMinute } from "@/lib/base/words";
import { scheduledActions } from "@/lib/catalog/listings/scheduled-actions";
import { schedule } from "@/lib/catalog/types/schedule";
import type { Clock } from "../clock";
import type { Comparison } from "../comparison";
import { siblingsOf } from "../siblings";

interface Schedule {
  name: string;
  sizes: Attributes;
  isInAws?: boolean;
  startTime?: string;
  endTime?: string;
  recurrence?: string;
  timeZone?: string;
}

const nextOccurrence = ({ recurrence, timeZone = "UTC" }: Schedule, clock: Clock): number | undefined =>
  recurrence ? clock.nextRun(recurrence, timeZone) : undefined;

/** AWS moves a recurring action's start to its next run, so only a start beyond that one says that it has not begun. */
function canHaveRun(action: Schedule, clock: Clock): boolean {
  const start = Date.parse(action.startTime ?? "");
  if (!clock.isBefore(start)) return true;
  const next = nextOccurrence(action, clock);
  return next !== undefined && start <= next;
}

function nextRunOf(action: Schedule, clock: Clock): Date | undefined {
  const start = Date.parse(action.startTime ?? "");
  const next = clock.isBefore(start) ? start : nextOccurrence(action, clock);
  return next === undefined || next > Date.parse(action.endTime ?? "") ? undefined : new Date(next);
}

function schedulesOf({ estate, resource, lookups }: Comparison): Schedule[] {
  const inAws = lookups.where(scheduledActions, "AutoScalingGroupName", resource.name).map(
    (action): Schedule => ({
      name: action.ScheduledActionName,
      sizes: { min_size: action.MinSize, max_size: action.MaxSize, desired_capacity: action.DesiredCapacity },
      isInAws: true,
      endTime: action.EndTime,
      startTime: action.StartTime,
      recurrence: action.Recurrence,
      timeZone: action.TimeZone,
    }),
  );
  // A one-off action leaves the listing once it has run.
  const inStates = siblingsOf(estate.siblings, resource, schedule.type).map(
    ({ attributes, address }): Schedule => ({
      name: textOf(attributes.scheduled_action_name) ?? address,
      sizes: attributes,
      startTime: textOf(attributes.start_time),
      recurrence: textOf(attributes.recurrence),
      timeZone: textOf(attributes.time_zone),
    }),
  );
  return [...inAws, ...inStates.filter(({ name }) => !inAws.some((action) => action.name === name))];
}

/** The action that can have given this bound the value that it has in AWS. */
export function scheduleThatSet(comparison: Comparison, bound: "min_size" | "max_size"): string | undefined {
  const setters = schedulesOf(comparison).filter(
    (each) => Number(each.sizes[bound] ?? -1) === comparison.aws?.[bound] && canHaveRun(each, comparison.estate.clock),
  );
  return setters.map(({ name }) => name).sort()[0];
}

const SIZE_WORDS = { min_size: "minimum", max_size: "maximum", desired_capacity: "desired" };

export const sizesInWords = (sizes: Attributes): string =>
  listed(
    Object.entries(SIZE_WORDS).flatMap(([size, word]) =>
      Number(sizes[size] ?? -1) >= 0 ? `${word} ${sizes[size]}` : [],
    ),
  );

/** The scheduled action that will next change a group's size, in words. */
export function nextResizeOf(comparison: Comparison): string | undefined {
  const runs = schedulesOf(comparison).flatMap((action) => {
    const at = action.isInAws && nextRunOf(action, comparison.estate.clock);
    return at ? [{ action, at }] : [];
  });
  const [first] = runs.sort((a, b) => Number(a.at) - Number(b.at) || byText(a.action.name, b.action.name));
  if (!first) return undefined;
  const { name, sizes } = first.action;
  return `At ${utcMinute(first.at)}, the scheduled action ${name} sets ${sizesInWords(sizes)}.`;
}
