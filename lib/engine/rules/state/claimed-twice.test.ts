import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { claimedTwice } from "./claimed-twice";

testRule(claimedTwice, {
  fires: "group-in-two-states",
  says: /aws_autoscaling_group.billing in .* and module.billing/,
  nearMiss: "recorded-drift-and-missing-in-modules",
  unreadable: groups,
});
