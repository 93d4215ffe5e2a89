import { caseNamed } from "@/tests/support/cases";
import { testRule } from "@/tests/support/rules";
import { userDataTooLarge } from "./user-data-too-large";

testRule(userDataTooLarge, {
  fires: "core-user-data-over-limit-v4",
  says: /16,384/,
  nearMiss: "core-user-data-under-limit-v4",
  unreadable: { ...caseNamed("core-user-data-over-limit-v4").files, "plan.json": "Error: Invalid reference\n" },
});
