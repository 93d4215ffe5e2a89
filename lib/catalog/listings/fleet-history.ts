import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { recordOf } from "@/lib/base/values";
import type { ItemOf, ListingDefinition } from "../listing";
import { defineListing, maybeText, withTimes } from "../listing";
import { ec2Fleets } from "./ec2-fleets";
import { fleets, isFailingFleet, isLiveFleet } from "./fleets";

const LOOK_BACK_MS = 24 * 3_600_000;
const MOST_PAGES = 10;

const schema = z.object({
  SpotFleetRequestId: maybeText,
  FleetId: maybeText,
  Timestamp: z.string(),
  EventType: maybeText,
  EventSubType: maybeText,
  EventDescription: maybeText,
});

export type FleetRecord = ItemOf<typeof schema>;

const shared = {
  service: "ec2",
  input: { MaxResults: 1000 },
  key: "HistoryRecords",
  schema,
  keep: ({ Timestamp, EventType, EventInformation }: Attributes, response: Attributes): Attributes =>
    withTimes(
      {
        ...pick(response, "SpotFleetRequestId", "FleetId"),
        Timestamp,
        EventType,
        ...pick(recordOf(EventInformation), "EventSubType", "EventDescription"),
      },
      "Timestamp",
    ),
  id: (record: FleetRecord): string =>
    `${record.SpotFleetRequestId ?? record.FleetId}:${record.Timestamp}:${record.EventSubType}`,
  use: "evidence",
  churns: true,
} as const;

/** The shell of the export script has no portable way to say "a day ago", and AWS keeps two days at most. */
const savedHistory = (file: string, failing: string, command: string): { file: string; lines: string } => ({
  file,
  lines: `rm -f ${file}-*.json
for id in $(aws ec2 ${failing} --output text); do
  save "${file}-$id" ec2 ${command} "$id" --start-time 2020-01-01T00:00:00Z
done`,
});

export const fleetHistory: ListingDefinition<FleetRecord> = defineListing({
  ...shared,
  kind: "fleetHistory",
  noun: "fleet history",
  call: "DescribeSpotFleetRequestHistory",
  probe: { SpotFleetRequestId: "sfr-00000000-0000-0000-0000-000000000000", StartTime: new Date(0), DryRun: true },
  isOwnAnswer: ({ FleetId }) => !FleetId,
  saved: savedHistory(
    "history",
    `describe-spot-fleet-requests --query "SpotFleetRequestConfigs[?ActivityStatus=='error'].[SpotFleetRequestId]"`,
    "describe-spot-fleet-request-history --spot-fleet-request-id",
  ),
  async read(from) {
    const failing = (await from.listing(fleets)).items.filter(isLiveFleet).filter(isFailingFleet);
    const StartTime = new Date(from.now.getTime() - LOOK_BACK_MS);
    const calls = failing.map(({ SpotFleetRequestId }) =>
      from.call(fleetHistory, { SpotFleetRequestId, StartTime }, MOST_PAGES),
    );
    return from.gather(fleetHistory, await Promise.all(calls));
  },
});

export const ec2FleetHistory: ListingDefinition<FleetRecord> = defineListing({
  ...shared,
  kind: "ec2FleetHistory",
  noun: "EC2 Fleets' history",
  call: "DescribeFleetHistory",
  probe: { FleetId: "fleet-00000000-0000-0000-0000-000000000000", StartTime: new Date(0), DryRun: true },
  isOwnAnswer: ({ FleetId }) => Boolean(FleetId),
  saved: savedHistory(
    "ec2-history",
    `describe-fleets --query "Fleets[?ActivityStatus=='error'].[FleetId]"`,
    "describe-fleet-history --fleet-id",
  ),
  // It is asked for only once a fleet is seen to fail.
  use: "on-demand",
  secondTo: ec2Fleets,
  byId: { inputFor: (FleetId) => ({ FleetId, StartTime: new Date(Date.now() - LOOK_BACK_MS) }) },
});
