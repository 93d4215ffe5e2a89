import { profiles } from "@/lib/catalog/listings/profiles";
import { testRule } from "@/tests/support/rules";
import { outOfReach } from "./out-of-reach";

testRule(outOfReach, {
  fires: "core-spot-profile-other-account-v4",
  says: /belongs to account/,
  nearMiss: "core-spot-profile-arn-in-api-v4",
  unreadable: profiles,
});
