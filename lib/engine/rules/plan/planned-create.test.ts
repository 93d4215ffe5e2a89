import { caseNamed } from "@/tests/support/cases";
import { testRule } from "@/tests/support/rules";
import { plannedCreate } from "./planned-create";

testRule(plannedCreate, {
  fires: "recorded-pending-create-and-destroy-json",
  says: /The plan creates/,
  nearMiss: "recorded-pending-template-edit-json",
  unreadable: {
    ...caseNamed("recorded-pending-create-and-destroy-json").files,
    "plan.json": "Error: Invalid reference\n",
  },
});
