import { scheduledActions } from "@/lib/catalog/listings/scheduled-actions";
import { testRule, wholeFleetWhere } from "@/tests/support/rules";
import { scheduleEnded } from "./schedule-ended";

const endingAt = (end_time) =>
  wholeFleetWhere(({ fleet, action }) => {
    action.state.end_time = end_time;
    fleet.deleted.add(action);
  });

testRule(scheduleEnded, {
  fires: endingAt("2026-11-01T00:00:00Z"),
  says: /ended at 2026-11-01/,
  nearMiss: endingAt("2027-11-01T00:00:00Z"),
  unreadable: scheduledActions,
});
