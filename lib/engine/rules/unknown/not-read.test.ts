import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { notRead } from "./not-read";

testRule(notRead, {
  fires: "profile-listing-absent",
  says: /ListInstanceProfiles/,
  nearMiss: "launch-untold-keys-not-read",
  unreadable: groups,
});
