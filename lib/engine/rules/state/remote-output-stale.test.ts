import { testRule } from "@/tests/support/rules";
import { remoteOutputStale } from "./remote-output-stale";

testRule(remoteOutputStale, {
  fires: "core-remote-output-stale-v3",
  says: /has changed the output/,
  nearMiss: "core-remote-output-current-v3",
  unreadable: "core-remote-output-stale-v3",
  prepare(inputs, which) {
    if (which === "unreadable") inputs.workspaces[1].isUnread = true;
  },
});
