import * as z from "zod/mini";
import type { Attributes } from "@/lib/base/values";
import { lastingStatus } from "../idle";
import type { ItemOf } from "../listing";
import { defineListing, maybeTags, maybeText, withTimes } from "../listing";

const schema = z.object({ FleetId: z.string(), FleetState: maybeText, Type: maybeText, Tags: maybeTags });
export type Ec2Fleet = ItemOf<typeof schema>;

function keepFleet(fleet: Attributes): Attributes {
  const { FulfilledCapacity: _all, FulfilledOnDemandCapacity: _onDemand, Instances: _i, Errors: _e, ...kept } = fleet;
  const ActivityStatus = lastingStatus(fleet.ActivityStatus, fleet.Type);
  return withTimes({ ...kept, ActivityStatus }, "ValidFrom", "ValidUntil", "CreateTime");
}

const shared = {
  service: "ec2",
  isNotEverywhere: true,
  key: "Fleets",
  schema,
  keep: keepFleet,
  id: (fleet: Ec2Fleet): string => fleet.FleetId,
  use: "on-demand",
} as const;

export const ec2Fleets = defineListing({
  ...shared,
  kind: "ec2Fleets",
  noun: "EC2 Fleets",
  service: "ec2",
  call: "DescribeFleets",
  input: { MaxResults: 1000 },
  isOwnAnswer: ({ Asked }) => !Asked,
  holdsResources: true,
  saved: { file: "ec2-fleets" },
});

/** AWS lists a fleet of type instant only when it is asked for by id. */
export const instantFleets = defineListing({
  ...shared,
  kind: "instantFleets",
  noun: "instant EC2 Fleets",
  call: "DescribeFleets",
  isOwnAnswer: ({ Asked }) => Boolean(Asked),
  secondTo: ec2Fleets,
  byId: { inputFor: (id) => ({ FleetIds: [id] }) },
  isGoneWhenNotFound: true,
  saved: {
    file: "instant-fleet",
    lines: `named 'fleet-[0-9a-f-]\\{36\\}' /dev/null | save_each instant-fleet Fleets --fleet-ids ec2 describe-fleets`,
  },
});
