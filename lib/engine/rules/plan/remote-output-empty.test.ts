import { caseNamed } from "@/tests/support/cases";
import { testRule } from "@/tests/support/rules";
import { remoteOutputEmpty } from "./remote-output-empty";

testRule(remoteOutputEmpty, {
  fires: "core-remote-output-empty-v4",
  says: /which is empty/,
  nearMiss: "core-remote-output-present-v1",
  unreadable: { ...caseNamed("core-remote-output-empty-v4").files, "plan.json": "Error: Invalid reference\n" },
});
