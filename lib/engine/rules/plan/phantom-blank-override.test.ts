import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { phantomBlankOverride } from "./phantom-blank-override";

testRule(phantomBlankOverride, {
  fires: "core-override-blank-v4",
  says: /dynamic/,
  nearMiss: "core-override-third-type-text-v4",
  unreadable: groups,
});
