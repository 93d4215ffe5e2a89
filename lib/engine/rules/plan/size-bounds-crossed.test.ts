import { fleetInSync, fleetWhere, planning, testRule } from "@/tests/support/rules";
import { sizeBoundsCrossed } from "./size-bounds-crossed";

testRule(sizeBoundsCrossed, {
  fires: fleetWhere(({ web }) => planning({ pair: web.group, after: { min_size: 5, max_size: 3 } })),
  says: /minimum size of 5 and a maximum of 3/,
  nearMiss: fleetWhere(({ web }) => planning({ pair: web.group, after: { min_size: 3, max_size: 3 } })),
  unreadable: { ...fleetInSync(), "plan.txt": "Error: Invalid reference\n\n  on main.tf line 3:\n" },
});
