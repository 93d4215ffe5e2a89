import { plural } from "@/lib/base/words";
import { activities } from "@/lib/catalog/listings/activities";
import { groupInstances } from "@/lib/catalog/listings/group-instances";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { isRunning, titleOf } from "../../resource";
import { failed, notApplicable, passed, saidOf, unknown } from "../../results";
import type { Rule } from "../../rule";
import { failureOf, hasFreshMember, loopOf } from "../../running/activities";
import { reportedAs } from "../../table";
import { healthPortClosed } from "../launch/health-port-closed";

export const launchLoop: Rule = {
  name: "launch-loop",
  verdict: "broken",
  severity: "critical",
  meaning: "Instances launch, fail their health or status checks and are replaced, again and again.",
  appliesTo: [autoScalingGroup],
  reads: [activities, groupInstances],
  title: "AWS reports no failing launches",
  readsResults: true,
  check(comparison, table) {
    const { resource, lookups } = comparison;
    if (!isRunning(resource)) return notApplicable();
    const launchers = [resource];
    const turns = loopOf(comparison);
    const cause = turns[0]?.Cause;
    if (cause === undefined) {
      const absence = lookups.absence(activities);
      if (absence.status === "unread")
        return saidOf(unknown(absence), { launchers, unreported: "The rule about failing launches says so." });
      // A loop that has only dropped out of the last hour's activities has not ended well.
      return hasFreshMember(comparison)
        ? saidOf(passed(), { launchers })
        : notApplicable("No new instance has been seen to stay in service since.");
    }

    const isPortClosed = table
      .ofLaunch(resource)
      .some((row) => row.result.outcome === "failed" && reportedAs(row).name === healthPortClosed.name);
    const isExplained = isPortClosed || failureOf(comparison) !== undefined;
    const isStatusCheck = /status.?check/i.test(cause);
    return failed({
      target: resource,
      launchers,
      unreported: isExplained ? "Instances are still being lost, and another finding now says why." : undefined,
      summary: `${titleOf(resource)} is in a loop: instances launch, fail their ${isStatusCheck ? "EC2 status checks" : "health check"} and are replaced.`,
      evidence: [`${plural(turns.length, "instance")} lived less than an hour.`, `AWS says: ${cause}`],
      fix: isStatusCheck
        ? "Read a new instance's console output: it does not boot, or has no network."
        : "Read a new instance's boot log, and check the health check's path and health_check_grace_period.",
    });
  },
};
