import { launchConfigurations } from "@/lib/catalog/listings/launch-configurations";
import { testRule } from "@/tests/support/rules";
import { phantomSpelling } from "./phantom-spelling";

testRule(phantomSpelling, {
  fires: "config-user-data-hash-to-base64",
  says: /only in spelling/,
  nearMiss: "fault-plan-sets-in-other-order",
  unreadable: launchConfigurations,
});
