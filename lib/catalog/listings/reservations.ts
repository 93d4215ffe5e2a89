import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import type { ItemOf } from "../listing";
import { defineListing, maybeNumber, maybeText, withTimes } from "../listing";

const schema = z.object({
  CapacityReservationId: z.string(),
  State: maybeText,
  InstanceType: maybeText,
  AvailabilityZone: maybeText,
  AvailableInstanceCount: maybeNumber,
  EndDate: maybeText,
  InstanceMatchCriteria: maybeText,
});
export type Reservation = ItemOf<typeof schema>;

export const reservations = defineListing({
  kind: "reservations",
  noun: "capacity reservations",
  service: "ec2",
  call: "DescribeCapacityReservations",
  input: { MaxResults: 1000 },
  key: "CapacityReservations",
  schema,
  keep: (reservation) => withTimes(pick(reservation, ...Object.keys(schema.shape)), "EndDate"),
  id: (reservation) => reservation.CapacityReservationId,
  use: "on-demand",
  churns: true,
  saved: { file: "reservations" },
});
