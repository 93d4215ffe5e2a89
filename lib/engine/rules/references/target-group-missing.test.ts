import { targetGroups } from "@/lib/catalog/listings/target-groups";
import { testRule } from "@/tests/support/rules";
import { targetGroupMissing } from "./target-group-missing";

testRule(targetGroupMissing, {
  fires: "core-group-target-group-gone-v4",
  says: /cannot register/,
  nearMiss: "group-attachment-owns-target-group",
  unreadable: targetGroups,
});
