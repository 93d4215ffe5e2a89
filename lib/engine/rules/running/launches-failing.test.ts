import { activities } from "@/lib/catalog/listings/activities";
import { testRule } from "@/tests/support/rules";
import { launchesFailing } from "./launches-failing";

testRule(launchesFailing, {
  fires: "fault-scale-out-really-failing",
  says: /a quota is used up/,
  nearMiss: "fault-scale-out-after-old-failure",
  unreadable: activities,
});
