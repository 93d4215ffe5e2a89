import { z } from "zod";
import { pick } from "@/lib/base/collections";
import { recordOf } from "@/lib/base/values";
import type { ItemOf, ListingDefinition } from "../listing";
import { defineListing, maybeText, withTimes } from "../listing";
import { fleets, isFailingFleet, isLiveFleet } from "./fleets";

const LOOK_BACK_MS = 24 * 3_600_000;
const MOST_PAGES = 10;

const schema = z.object({
  SpotFleetRequestId: maybeText,
  Timestamp: z.string(),
  EventType: maybeText,
  EventSubType: maybeText,
  EventDescription: maybeText,
});

export const fleetHistory: ListingDefinition<ItemOf<typeof schema>> = defineListing({
  kind: "fleetHistory",
  noun: "fleet history",
  service: "ec2",
  call: "DescribeSpotFleetRequestHistory",
  input: { MaxResults: 1000 },
  probe: { SpotFleetRequestId: "sfr-00000000-0000-0000-0000-000000000000", StartTime: new Date(0) },
  key: "HistoryRecords",
  schema,
  keep: ({ Timestamp, EventType, EventInformation }, { SpotFleetRequestId }) =>
    withTimes(
      {
        SpotFleetRequestId,
        Timestamp,
        EventType,
        ...pick(recordOf(EventInformation), "EventSubType", "EventDescription"),
      },
      "Timestamp",
    ),
  id: (record) => `${record.SpotFleetRequestId}:${record.Timestamp}:${record.EventSubType}`,
  use: "evidence",
  churns: true,
  async read(from) {
    const failing = (await from.listing(fleets)).items.filter(isLiveFleet).filter(isFailingFleet);
    const StartTime = new Date(from.now.getTime() - LOOK_BACK_MS);
    const calls = failing.map(({ SpotFleetRequestId }) =>
      from.call(fleetHistory, { SpotFleetRequestId, StartTime }, MOST_PAGES),
    );
    return from.gather(fleetHistory, await Promise.all(calls));
  },
});
