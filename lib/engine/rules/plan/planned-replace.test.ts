import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, planning, testRule } from "@/tests/support/rules";
import { plannedReplace } from "./planned-replace";

testRule(plannedReplace, {
  fires: fleetWhere(({ web }) => planning({ pair: web.group, forcedBy: [] })),
  says: /does not show why/,
  nearMiss: fleetWhere(({ web }) => planning({ pair: web.group, after: { name: "www" }, forcedBy: ["name"] })),
  unreadable: groups,
});
