import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { attributeDrift } from "./attribute-drift";

testRule(attributeDrift, {
  fires: fleetWhere(({ web }) => Object.assign(web.group.aws, { MaxSize: 9 })),
  says: /is 9 in AWS, and 6 in the state/,
  nearMiss: "group-sets-in-other-order-v3",
  unreadable: groups,
});
