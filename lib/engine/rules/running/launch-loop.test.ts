import { activities } from "@/lib/catalog/listings/activities";
import { testRule } from "@/tests/support/rules";
import { launchLoop } from "./launch-loop";

testRule(launchLoop, {
  fires: "fault-loop-on-status-checks",
  says: /status checks/,
  nearMiss: "fault-loop-that-ended",
  unreadable: activities,
});
