import { reservations } from "@/lib/catalog/listings/reservations";
import { testRule } from "@/tests/support/rules";
import { reservationUnusable } from "./reservation-unusable";

testRule(reservationUnusable, {
  fires: "launch-reservation-expired",
  says: /is expired/,
  nearMiss: "launch-reservation-renewed",
  unreadable: reservations,
});
