import { groups } from "@/lib/catalog/listings/groups";
import { testRule, wholeFleetWhere } from "@/tests/support/rules";
import { groupMissing } from "./group-missing";

testRule(groupMissing, {
  fires: "capacity-provider-group-deleted",
  says: /billing-hosts does not exist. Capacity provider billing can start no instance/,
  nearMiss: wholeFleetWhere(({ provider }) =>
    Object.assign(provider.aws.autoScalingGroupProvider, { autoScalingGroupArn: "api" }),
  ),
  unreadable: groups,
});
