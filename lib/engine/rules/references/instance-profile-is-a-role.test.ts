import { roles } from "@/lib/catalog/listings/roles";
import { testRule } from "@/tests/support/rules";
import { instanceProfileIsARole } from "./instance-profile-is-a-role";

testRule(instanceProfileIsARole, {
  fires: "recorded-broken-outside-profile-deleted",
  says: /is a role/,
  nearMiss: "recorded-broken-profile-deleted",
  unreadable: roles,
});
