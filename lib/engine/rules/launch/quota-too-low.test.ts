import { quotas } from "@/lib/catalog/listings/quotas";
import { testRule } from "@/tests/support/rules";
import { quotaTooLow } from "./quota-too-low";

testRule(quotaTooLow, {
  fires: "launch-quota-below-one-instance",
  says: /One g5.xlarge needs 4/,
  nearMiss: "launch-quota-of-other-family",
  unreadable: quotas,
});
