import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import { defineListing, maybeNumber, maybeText, withTimes } from "../listing";

const schema = z.object({
  ScheduledActionName: z.string(),
  AutoScalingGroupName: z.string(),
  MinSize: maybeNumber,
  MaxSize: maybeNumber,
  DesiredCapacity: maybeNumber,
  StartTime: maybeText,
  /** Empty when it has no end. */
  EndTime: maybeText,
  Recurrence: maybeText,
  TimeZone: maybeText,
});
export type ScheduledAction = z.infer<typeof schema>;

export const scheduledActions = defineListing({
  kind: "scheduledActions",
  noun: "scheduled actions",
  service: "autoScaling",
  call: "DescribeScheduledActions",
  input: { MaxRecords: 100 },
  key: "ScheduledUpdateGroupActions",
  schema,
  keep(action) {
    const kept = withTimes(pick(action, ...Object.keys(schema.shape)), "StartTime", "EndTime");
    return { ...kept, EndTime: kept.EndTime ?? "" };
  },
  id: (action) => `${action.AutoScalingGroupName}:${action.ScheduledActionName}`,
  use: "needed",
  saved: { file: "schedules" },
});
