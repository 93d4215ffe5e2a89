import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { capacityMoved } from "./capacity-moved";

testRule(capacityMoved, {
  fires: "group-capacity-moved-by-schedule",
  says: /scheduled action/,
  nearMiss: fleetWhere(({ fleet, web }) => {
    web.group.aws.MaxSize = 9;
    fleet.answers.schedules = {
      ScheduledUpdateGroupActions: [
        {
          AutoScalingGroupName: "web",
          ScheduledActionName: "next-year",
          MaxSize: 9,
          Recurrence: "0 8 * * *",
          StartTime: "2027-06-01T08:00:00Z",
        },
      ],
    };
  }),
  unreadable: groups,
});
