import { groups } from "@/lib/catalog/listings/groups";
import { fleetInSync, fleetWhere, planning, testRule } from "@/tests/support/rules";
import { planFailed } from "./plan-failed";

testRule(planFailed, {
  fires: { ...fleetInSync(), "plan.txt": "Error: Invalid reference\n\n  on main.tf line 3:\n" },
  says: /stopped with an error/,
  nearMiss: fleetWhere(({ web }) => planning({ pair: web.group, after: { max_size: 9 } })),
  unreadable: groups,
});
