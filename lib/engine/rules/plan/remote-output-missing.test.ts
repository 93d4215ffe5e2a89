import { caseNamed } from "@/tests/support/cases";
import { testRule } from "@/tests/support/rules";
import { remoteOutputMissing } from "./remote-output-missing";

testRule(remoteOutputMissing, {
  fires: "core-remote-output-absent-v1",
  says: /can never resolve/,
  nearMiss: "core-remote-output-present-v1",
  unreadable: Object.fromEntries(
    Object.entries(caseNamed("core-remote-output-absent-v1").files).filter(
      ([name]) => !/^(?!main\.).*\.tfstate$/.test(name),
    ),
  ),
});
