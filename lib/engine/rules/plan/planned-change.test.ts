import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, planning, testRule } from "@/tests/support/rules";
import { plannedChange } from "./planned-change";

testRule(plannedChange, {
  fires: fleetWhere(({ web }) => planning({ pair: web.group, after: { max_size: 9 } })),
  says: /from 6 to 9/,
  nearMiss: fleetWhere(({ web }) => {
    web.group.aws.MaxSize = 9;
    return planning({ pair: web.group, after: { max_size: 9 } });
  }),
  unreadable: groups,
});
