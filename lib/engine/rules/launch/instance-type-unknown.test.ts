import { instanceTypes } from "@/lib/catalog/listings/instance-types";
import { fleetWhere, planning, testRule } from "@/tests/support/rules";
import { instanceTypeUnknown } from "./instance-type-unknown";

testRule(instanceTypeUnknown, {
  fires: fleetWhere(({ fleet, web }) => {
    fleet.answers.instanceTypes = { ...fleet.listings().instanceTypes, Asked: ["t3.meduim"] };
    return planning({ pair: web.launcher, after: { instance_type: "t3.meduim" } });
  }),
  says: /no instance type t3.meduim/,
  nearMiss: fleetWhere(({ web }) => planning({ pair: web.launcher, after: { instance_type: "m5.large" } })),
  unreadable: instanceTypes,
});
