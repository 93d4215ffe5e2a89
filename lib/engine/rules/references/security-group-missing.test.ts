import { securityGroups } from "@/lib/catalog/listings/security-groups";
import { testRule } from "@/tests/support/rules";
import { securityGroupMissing } from "./security-group-missing";

testRule(securityGroupMissing, {
  fires: "recorded-broken-security-group-deleted",
  says: /does not exist/,
  nearMiss: "launch-interface-holds-all-groups",
  unreadable: securityGroups,
});
