import { profiles } from "@/lib/catalog/listings/profiles";
import { testRule } from "@/tests/support/rules";
import { referenceDestroyedByPlan } from "./reference-destroyed-by-plan";

testRule(referenceDestroyedByPlan, {
  fires: "fault-plan-deletes-role-of-profile",
  says: /app-instance/,
  nearMiss: "fault-plan-deletes-role-after-swap",
  unreadable: profiles,
});
