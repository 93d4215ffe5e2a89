import * as z from "zod/mini";
import { pick, unique } from "@/lib/base/collections";
import type { Collector, ItemOf, ListingDefinition, Pages } from "../listing";
import { defineListing, filter, maybeText, withTimes } from "../listing";
import { groupsShortOfInstances } from "./group-instances";
import type { Group } from "./groups";
import { groups } from "./groups";

const HOUR_MS = 3_600_000;
const MOST_PAGES = 10;
const MOST_FAILING_GROUPS = 25;
/** AWS's default quota of groups in a region. */
const MOST_GROUPS = 500;

const schema = z.object({
  ActivityId: z.string(),
  AutoScalingGroupName: z.string(),
  StartTime: z.string(),
  EndTime: maybeText,
  StatusCode: maybeText,
  StatusMessage: maybeText,
  Description: maybeText,
  Cause: maybeText,
});
export type Activity = ItemOf<typeof schema>;

export const activities: ListingDefinition<Activity> = defineListing({
  kind: "activities",
  noun: "scaling activities",
  service: "autoScaling",
  call: "DescribeScalingActivities",
  input: { MaxRecords: 100 },
  probe: { MaxRecords: 1 },
  key: "Activities",
  schema,
  keep: (activity) => withTimes(pick(activity, ...Object.keys(schema.shape)), "StartTime", "EndTime"),
  id: (activity) => activity.ActivityId,
  use: "evidence",
  churns: true,
  // The region's last hour, and further back for groups that lack instances: AWS retries those ever more slowly.
  async read(from) {
    const since = new Date(from.now.getTime() - HOUR_MS).toISOString();
    const asking = from.call(activities, { Filters: [filter("StartTimeLowerBound", since)] }, MOST_PAGES);
    const all = await from.listing(groups);
    const askedAbout = all.items.filter((group) => from.isAskedAbout(group.AutoScalingGroupName));
    const suspects = unique([...askedAbout, ...(await groupsShortOfInstances(from))]).slice(0, MOST_FAILING_GROUPS);
    const readEach = (some: Group[]): Promise<Pages[]> => Promise.all(some.map((group) => readNewest(from, group)));
    const [recent, ofSuspects] = await Promise.all([asking, readEach(suspects)]);
    // In a busy region the hour has no end in sight, so each group is asked for its newest.
    const isEndless =
      recent.failure?.status === "truncated" && all.status === "whole" && all.items.length <= MOST_GROUPS;
    const others = isEndless ? await readEach(all.items.filter((group) => !suspects.includes(group))) : [recent];
    return from.gather(activities, [...others, ...ofSuspects]);
  },
  saved: { file: "activities", args: "--max-items 1000" },
});

async function readNewest(from: Collector, { AutoScalingGroupName }: Group): Promise<Pages> {
  const pages = await from.call(activities, { AutoScalingGroupName }, 1);
  return pages.failure?.status === "truncated" ? { responses: pages.responses } : pages;
}
