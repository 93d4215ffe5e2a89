import { placementGroups } from "@/lib/catalog/listings/placement-groups";
import { testRule } from "@/tests/support/rules";
import { placementGroupMissing } from "./placement-group-missing";

testRule(placementGroupMissing, {
  fires: "launch-placement-group-gone",
  says: /solver-rack-a does not exist/,
  nearMiss: "launch-placement-partition-takes-burstable",
  unreadable: placementGroups,
});
