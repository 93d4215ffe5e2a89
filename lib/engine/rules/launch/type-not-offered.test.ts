import { typeOfferings } from "@/lib/catalog/listings/type-offerings";
import { testRule } from "@/tests/support/rules";
import { typeNotOffered } from "./type-not-offered";

testRule(typeNotOffered, {
  fires: "launch-zone-lacks-type",
  says: /not offered in us-east-1e/,
  nearMiss: "launch-zone-has-one-override",
  unreadable: typeOfferings,
});
