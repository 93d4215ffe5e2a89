import { policiesByRole } from "@/lib/catalog/listings/role-policies";
import { testRule } from "@/tests/support/rules";
import { addedOutsideTerraform } from "./added-outside-terraform";

testRule(addedOutsideTerraform, {
  scope: "state",
  fires: "role-policy-detached-and-another-attached",
  says: /has AdministratorAccess/,
  nearMiss: "instance-stopped-with-volume-attached",
  unreadable: policiesByRole,
});
