import { REFERS_TO } from "@/lib/catalog/referents";
import { isGoneAt } from "../../launch/facts";
import { referenceRule, unlessFound } from "../../launch/reference-rule";
import { findSource } from "../../launch/sources";

export const launchTemplateMissing = referenceRule({
  name: "launch-template-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "The launch template, or the version named, does not exist.",
  to: [REFERS_TO.template],
  knowsThePlan: true,
  judge(reference, { estate, target, moment }) {
    const version = reference.template?.Version;
    if (version && !/^(\$Latest|\$Default|\d+)$/.test(version))
      return {
        problem: `${version} is no version of a launch template: AWS takes only $Latest, $Default or a number.`,
        fix: version.startsWith("$$")
          ? `Write ${version.slice(1)}. Only Terraform 0.11 needed the second dollar.`
          : "Write $Latest, $Default or a number.",
      };
    const found = findSource(estate, moment, target, reference);
    if (found.status === "gone" || found.status === "unread")
      return unlessFound(found, reference, { cause: `gone ${found.key}` });
    if (found.status !== "no-such-version") return undefined;
    return {
      problem: `Version ${version} of the launch template ${found.name} ${isGoneAt(moment)}.`,
      fix: `Name a version that exists: the latest is ${found.latest}, the default ${found.default}.`,
    };
  },
});
