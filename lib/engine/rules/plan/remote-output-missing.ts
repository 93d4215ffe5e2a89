import { checksOfOutputs } from "../../remote-outputs";
import type { Rule } from "../../rule";

export const remoteOutputMissing: Rule = {
  name: "remote-output-missing",
  verdict: "broken",
  severity: "high",
  meaning: "A planned value reads a remote-state output that the producing state lacks.",
  ...checksOfOutputs("missing"),
};
