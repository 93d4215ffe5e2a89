import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { phantomFollows } from "./phantom-follows";

testRule(phantomFollows, {
  fires: "config-user-data-hash-to-base64",
  says: /changes only because/,
  nearMiss: "recorded-pending-launch-configuration-replaced-text",
  unreadable: groups,
});
