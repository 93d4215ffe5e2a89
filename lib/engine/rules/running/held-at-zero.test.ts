import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { heldAtZero } from "./held-at-zero";

testRule(heldAtZero, {
  fires: fleetWhere(({ fleet, web }) => {
    Object.assign(web.group.aws, { MinSize: 0, MaxSize: 0, DesiredCapacity: 0 });
    fleet.answers.schedules = {
      ScheduledUpdateGroupActions: [
        {
          AutoScalingGroupName: "web",
          ScheduledActionName: "night",
          MaxSize: 0,
          Recurrence: "0 22 * * *",
          StartTime: "2026-12-01T22:00:00Z",
        },
      ],
    };
  }),
  says: /by the scheduled action night/,
  nearMiss: fleetWhere(({ web }) => Object.assign(web.group.aws, { MinSize: 0, DesiredCapacity: 0 })),
  unreadable: groups,
  group: "web",
});
