import { classicBalancers } from "@/lib/catalog/listings/classic-balancers";
import { testRule } from "@/tests/support/rules";
import { classicBalancerMissing } from "./classic-balancer-missing";

testRule(classicBalancerMissing, {
  fires: "launch-classic-balancer-gone",
  says: /legacy-front does not exist/,
  nearMiss: "launch-classic-balancer-in-no-state",
  unreadable: classicBalancers,
});
