import { targetGroups } from "@/lib/catalog/listings/target-groups";
import { testRule } from "@/tests/support/rules";
import { targetGroupUnfit } from "./target-group-unfit";

testRule(targetGroupUnfit, {
  fires: "launch-target-group-in-other-vpc",
  says: /shop-blue is in vpc-/,
  nearMiss: "launch-target-group-namesakes-unattached",
  unreadable: targetGroups,
});
