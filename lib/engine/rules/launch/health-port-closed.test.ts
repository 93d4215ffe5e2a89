import { securityGroups } from "@/lib/catalog/listings/security-groups";
import { testRule } from "@/tests/support/rules";
import { healthPortClosed } from "./health-port-closed";

testRule(healthPortClosed, {
  fires: "launch-health-port-closed",
  says: /port 8081/,
  nearMiss: "launch-health-port-in-second-group",
  unreadable: securityGroups,
});
