import { keyDetails } from "@/lib/catalog/listings/key-details";
import { testRule } from "@/tests/support/rules";
import { keyUnusable } from "./key-unusable";

testRule(keyUnusable, {
  fires: "launch-key-disabled",
  says: /is disabled.*enable-key/,
  nearMiss: "launch-key-disabled-alias-moved-on",
  unreadable: keyDetails,
});
