import { profiles } from "@/lib/catalog/listings/profiles";
import { testRule } from "@/tests/support/rules";
import { roleNotAssumable } from "./role-not-assumable";

testRule(roleNotAssumable, {
  fires: "launch-trust-denied",
  says: /Take the Deny/,
  nearMiss: "launch-trust-denies-another-service",
  unreadable: profiles,
});
