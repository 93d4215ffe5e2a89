import { profiles } from "@/lib/catalog/listings/profiles";
import { testRule } from "@/tests/support/rules";
import { instanceProfileHasNoRole } from "./instance-profile-has-no-role";

testRule(instanceProfileHasNoRole, {
  fires: "profile-role-removed",
  says: /holds no role/,
  nearMiss: "profile-deleted-under-template",
  unreadable: profiles,
});
