import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { capacityAtMaximum } from "./capacity-at-maximum";

testRule(capacityAtMaximum, {
  fires: fleetWhere(({ web }) => Object.assign(web.group.aws, { MaxSize: 2 })),
  says: /maximum size of 2/,
  nearMiss: fleetWhere(({ web }) => Object.assign(web.group.aws, { MaxSize: 3 })),
  unreadable: groups,
  group: "web",
});
