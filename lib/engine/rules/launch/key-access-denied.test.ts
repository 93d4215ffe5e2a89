import { keyGrants } from "@/lib/catalog/listings/key-grants";
import { testRule } from "@/tests/support/rules";
import { keyAccessDenied } from "./key-access-denied";

testRule(keyAccessDenied, {
  fires: "launch-key-policy-account-only",
  says: /AWSServiceRoleForAutoScaling may not use/,
  nearMiss: "launch-key-grant-in-place-of-policy",
  unreadable: keyGrants,
});
