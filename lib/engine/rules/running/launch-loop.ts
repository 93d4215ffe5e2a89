import { plural } from "@/lib/base/words";
import { launchChecksOf } from "../../launch/checks";
import { titleOf } from "../../resource";
import type { Rule } from "../../rule";
import { failureOf, loopOf } from "../../running/activities";
import { isRunningGroup } from "../../running/members";
import { healthPortClosed } from "../launch/health-port-closed";

export const launchLoop: Rule = {
  name: "launch-loop",
  verdict: "broken",
  severity: "critical",
  meaning: "Instances launch, fail their health or status checks and are replaced, again and again.",
  check(comparison) {
    const { estate, resource } = comparison;
    if (!isRunningGroup(resource)) return undefined;
    const turns = loopOf(comparison);
    const cause = turns[0]?.Cause;
    if (cause === undefined) return [];
    if (
      failureOf(comparison) ||
      launchChecksOf(estate, resource).some(
        ({ status, title }) => status === "failed" && title === healthPortClosed.title,
      )
    )
      return [{ target: resource, skipped: "Instances are still being lost, and another finding now says why." }];
    const isStatusCheck = /status.?check/i.test(cause);
    return [
      {
        target: resource,
        summary: `${titleOf(resource)} is in a loop: instances launch, fail their ${isStatusCheck ? "EC2 status checks" : "health check"} and are replaced.`,
        evidence: [`${plural(turns.length, "instance")} lived less than an hour.`, `AWS says: ${cause}`],
        fix: isStatusCheck
          ? "Read a new instance's console output: it does not boot, or has no network."
          : "Read a new instance's boot log, and check the health check's path and health_check_grace_period.",
      },
    ];
  },
};
