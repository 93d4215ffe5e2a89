import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import { dig } from "@/lib/base/values";
import type { ItemOf } from "../listing";
import { defineListing, maybeFlag, maybeNumber, maybeText, maybeTexts, withTimes } from "../listing";

const schema = z.object({
  AlarmName: z.string(),
  StateValue: z.string(),
  StateReason: maybeText,
  StateUpdatedTimestamp: maybeText,
  ActionsEnabled: maybeFlag,
  AlarmActions: maybeTexts,
  OKActions: maybeTexts,
  InsufficientDataActions: maybeTexts,
  Namespace: maybeText,
  MetricName: maybeText,
  ComparisonOperator: maybeText,
  Period: maybeNumber,
  EvaluationPeriods: maybeNumber,
});
export type Alarm = ItemOf<typeof schema>;

/** Read only when one group is diagnosed. A composite alarm cannot trigger a scaling policy, so those are left out. */
export const alarms = defineListing({
  kind: "alarms",
  noun: "CloudWatch alarms",
  service: "cloudWatch",
  call: "DescribeAlarms",
  input: { MaxRecords: 100 },
  probe: { MaxRecords: 1 },
  key: "MetricAlarms",
  schema,
  keep(alarm) {
    // An alarm on metric math has its period in its queries.
    const periods = [0, 1].map((at) => dig(alarm, "Metrics", at, "MetricStat", "Period"));
    const Period = alarm.Period ?? periods.find(Boolean);
    return withTimes({ ...pick(alarm, ...Object.keys(schema.shape)), Period }, "StateUpdatedTimestamp");
  },
  id: (alarm) => alarm.AlarmName,
  use: "on-demand",
  churns: true,
  // A region can have thousands. An id is an alarm's name, or the ARN of a policy for the alarms that trigger it.
  byId: { inputFor: (id) => (/^arn:[\w-]+:autoscaling:/.test(id) ? { ActionPrefix: id } : { AlarmNames: [id] }) },
  askedWithoutNote: () => undefined,
  saved: { file: "alarms" },
});
