import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { applyWillStop } from "./apply-will-stop";

testRule(applyWillStop, {
  fires: "report-mixed-version-planned-null",
  says: /inconsistent final plan/,
  nearMiss: "recorded-pending-template-edit-json",
  unreadable: groups,
});
