import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { scheduleOutOfBounds } from "./schedule-out-of-bounds";

testRule(scheduleOutOfBounds, {
  fires: "schedule-asks-more-than-maximum",
  says: /asks for 10 instances/,
  nearMiss: "schedule-ran-as-written",
  unreadable: groups,
});
