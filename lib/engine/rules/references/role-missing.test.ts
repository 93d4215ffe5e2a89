import { roles } from "@/lib/catalog/listings/roles";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { roleMissing } from "./role-missing";

testRule(roleMissing, {
  fires: fleetWhere(({ fleet }) => fleet.roles.pop()),
  says: /role batch-fleet does not exist/,
  nearMiss: fleetWhere(({ fleet }) => Object.assign(fleet.roles.at(-1), { RoleName: "BATCH-FLEET" })),
  unreadable: roles,
});
