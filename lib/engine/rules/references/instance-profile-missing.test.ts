import { profiles } from "@/lib/catalog/listings/profiles";
import { testRule } from "@/tests/support/rules";
import { instanceProfileMissing } from "./instance-profile-missing";

testRule(instanceProfileMissing, {
  fires: "profile-deleted-under-template",
  says: /does not exist/,
  nearMiss: "profile-with-path",
  unreadable: profiles,
});
