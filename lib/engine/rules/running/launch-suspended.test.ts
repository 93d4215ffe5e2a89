import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { launchSuspended } from "./launch-suspended";

testRule(launchSuspended, {
  fires: fleetWhere(({ web }) => Object.assign(web.group.aws, { SuspendedProcesses: [{ ProcessName: "Launch" }] })),
  says: /Launch process suspended/,
  nearMiss: fleetWhere(({ web }) =>
    Object.assign(web.group.aws, { SuspendedProcesses: [{ ProcessName: "AZRebalance" }] }),
  ),
  unreadable: groups,
  group: "web",
});
