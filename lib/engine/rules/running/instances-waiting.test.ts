import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { instancesWaiting } from "./instances-waiting";

testRule(instancesWaiting, {
  fires: fleetWhere(({ web }) =>
    Object.assign(web.group.aws, {
      Instances: [
        { InstanceId: "i-0a", LifecycleState: "Pending:Wait" },
        { InstanceId: "i-0b", LifecycleState: "Pending:Wait" },
      ],
    }),
  ),
  says: /2 instances in Pending:Wait/,
  nearMiss: fleetWhere(({ web }) =>
    Object.assign(web.group.aws, {
      Instances: [
        { InstanceId: "i-0a", LifecycleState: "Pending" },
        { InstanceId: "i-0b", LifecycleState: "Pending" },
      ],
    }),
  ),
  unreadable: groups,
  group: "web",
});
