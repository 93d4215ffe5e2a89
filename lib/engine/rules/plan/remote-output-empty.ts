import { checksOfOutputs } from "../../remote-outputs";
import type { Rule } from "../../rule";

export const remoteOutputEmpty: Rule = {
  name: "remote-output-empty",
  verdict: "broken",
  severity: "high",
  meaning: "A planned profile name or role reads a remote-state output that is empty.",
  ...checksOfOutputs("empty"),
};
