import * as z from "zod/mini";
import { pick, unique } from "@/lib/base/collections";
import type { ItemOf } from "../listing";
import { defineListing, maybeNumber, maybeText, optional, parentIn, withTimes } from "../listing";

const schema = z.object({
  InstanceRefreshId: z.string(),
  AutoScalingGroupName: z.string(),
  Status: z.string(),
  StatusReason: maybeText,
  Strategy: maybeText,
  StartTime: maybeText,
  PercentageComplete: maybeNumber,
  Preferences: optional(
    z.object({
      InstanceWarmup: maybeNumber,
      CheckpointDelay: maybeNumber,
      CheckpointPercentages: optional(z.array(z.number())),
    }),
  ),
});
export type InstanceRefresh = ItemOf<typeof schema>;

/** Read only when one group is diagnosed. */
export const instanceRefreshes = defineListing({
  kind: "instanceRefreshes",
  noun: "instance refreshes",
  service: "autoScaling",
  call: "DescribeInstanceRefreshes",
  input: { MaxRecords: 100 },
  probe: { AutoScalingGroupName: "fleetdiff-access-test" },
  key: "InstanceRefreshes",
  schema,
  keep: (refresh) => withTimes(pick(refresh, ...Object.keys(schema.shape)), "StartTime"),
  id: (refresh) => `${refresh.AutoScalingGroupName}:${refresh.InstanceRefreshId}`,
  askedAs: parentIn,
  use: "on-demand",
  churns: true,
  byId: { parameter: "AutoScalingGroupName" },
  // The call is about one group. An empty answer names none, so it is taken to be about the group in question.
  askedWithoutNote: (items) => (items.length > 0 ? unique(items.map((each) => each.AutoScalingGroupName)) : undefined),
  saved: {
    file: "refreshes",
    ids: `sed -n 's/.*"AutoScalingGroupName": "\\([^"]*\\)".*/\\1/p' groups.json`,
  },
});
