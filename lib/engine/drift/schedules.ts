// Which scheduled actions can have set a group's size.

import { nextRuns } from "@/lib/base/schedule";
import type { Json } from "@/lib/base/values";
import { textOf } from "@/lib/base/values";
import { scheduledActions } from "@/lib/catalog/listings/scheduled-actions";
import { SCHEDULE_TYPE } from "@/lib/catalog/siblings";
import type { Comparison } from "../comparison";
import { siblingsOf } from "../siblings";

interface Schedule {
  name: string;
  sizes: { min_size?: Json; max_size?: Json };
  startTime?: string;
  recurrence?: string;
  timeZone?: string;
}

function nextOccurrence({ recurrence = "", timeZone = "UTC" }: Schedule, now: Date): Date | undefined {
  try {
    return nextRuns(recurrence, timeZone, now, 1)[0];
  } catch {
    return undefined;
  }
}

/** AWS moves a recurring action's start to its next run, so only a start beyond that one says that it has not begun. */
function canHaveRun(schedule: Schedule, now: Date): boolean {
  const start = Date.parse(schedule.startTime ?? "");
  if (!(start > now.getTime())) return true;
  const next = schedule.recurrence ? nextOccurrence(schedule, now) : undefined;
  return next !== undefined && start <= next.getTime();
}

function schedulesOf({ estate, resource, lookups }: Comparison): Schedule[] {
  const inAws = lookups.where(scheduledActions, "AutoScalingGroupName", resource.name).map(
    (action): Schedule => ({
      name: action.ScheduledActionName,
      sizes: { min_size: action.MinSize, max_size: action.MaxSize },
      startTime: action.StartTime,
      recurrence: action.Recurrence,
      timeZone: action.TimeZone,
    }),
  );
  // A one-off action leaves the listing once it has run.
  const inStates = siblingsOf(estate.siblings, resource, SCHEDULE_TYPE).map(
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
    (each) => Number(each.sizes[bound] ?? -1) === comparison.aws?.[bound] && canHaveRun(each, comparison.estate.time),
  );
  return setters.map(({ name }) => name).sort()[0];
}
