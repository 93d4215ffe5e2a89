import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { resourceMissing } from "./resource-missing";

testRule(resourceMissing, {
  fires: "recorded-missing-group",
  says: /gone from AWS/,
  nearMiss: "fleet-predecessor-cancelled",
  unreadable: groups,
});
