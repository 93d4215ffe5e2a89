import { groups } from "@/lib/catalog/listings/groups";
import { fleetInSync, fleetWhere, testRule } from "@/tests/support/rules";
import { stateUnsettled } from "./state-unsettled";

testRule(stateUnsettled, {
  fires: fleetWhere(({ web }) => Object.assign(web.group.aws, { MaxSize: 9 })),
  says: /cannot be judged just now/,
  nearMiss: fleetInSync(),
  unreadable: groups,
  prepare: ({ workspaces: [own] }) => Object.assign(own, { unsettled: { reason: "It is locked." } }),
});
