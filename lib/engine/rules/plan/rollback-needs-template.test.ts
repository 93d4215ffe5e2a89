import { caseNamed } from "@/tests/support/cases";
import { testRule } from "@/tests/support/rules";
import { rollbackNeedsTemplate } from "./rollback-needs-template";

testRule(rollbackNeedsTemplate, {
  fires: "report-rollback-with-launch-configuration",
  says: /auto_rollback/,
  nearMiss: "recorded-pending-launch-configuration-replaced-text",
  unreadable: {
    ...caseNamed("report-rollback-with-launch-configuration").files,
    "plan.json": "Error: Invalid reference\n",
  },
});
