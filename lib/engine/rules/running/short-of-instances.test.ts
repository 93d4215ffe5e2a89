import { fleetWhere, testRule } from "@/tests/support/rules";
import { shortOfInstances } from "./short-of-instances";

testRule(shortOfInstances, {
  fires: fleetWhere(({ web }) => Object.assign(web.group.aws, { Instances: [] })),
  says: /wants 2 and has 0 in service/,
  nearMiss: fleetWhere(({ web }) =>
    Object.assign(web.group.aws, {
      Instances: [
        { InstanceId: "i-0a", LifecycleState: "Pending" },
        { InstanceId: "i-0b", LifecycleState: "Pending" },
      ],
    }),
  ),
  unreadable: fleetWhere(({ web }) => Object.assign(web.group.aws, { Instances: undefined })),
  group: "web",
});
