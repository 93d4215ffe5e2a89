import { unique } from "@/lib/base/collections";
import { failureIn, OTHER_FAILURE } from "@/lib/catalog/launch-failures";
import { activities } from "@/lib/catalog/listings/activities";
import { ec2FleetHistory, fleetHistory } from "@/lib/catalog/listings/fleet-history";
import { groupInstances } from "@/lib/catalog/listings/group-instances";
import { LAUNCHER_TYPES } from "@/lib/catalog/types";
import type { Comparison } from "../../comparison";
import { isRunning, titleOf } from "../../resource";
import type { Result } from "../../results";
import { cannotKnow, failed, notApplicable, passed, saidOf, unknown } from "../../results";
import type { Rule } from "../../rule";
import { failureOf, launchesTried } from "../../running/activities";
import { isRunningGroup, isStoppedByFault } from "../../running/members";

/** That no failure is listed proves little: activities are read for the last hour only. */
function withoutFailure(comparison: Comparison): Result {
  if (!isRunningGroup(comparison.resource)) return passed();
  const absence = comparison.lookups.absence(activities);
  if (absence.status === "unread") return unknown(absence);
  const [last] = launchesTried(comparison);
  if (!last)
    return notApplicable("Its failed launches are no longer listed, and no launch has been seen to succeed since.");
  return last.StatusCode === "Successful"
    ? passed()
    : cannotKnow("Its last launch failed, and it has not needed another instance since.");
}

export const launchesFailing: Rule = {
  name: "launches-failing",
  verdict: "broken",
  severity: "critical",
  meaning: "AWS reports that launches are failing now, and no other broken finding explains it.",
  appliesTo: LAUNCHER_TYPES,
  reads: [activities, groupInstances, fleetHistory, ec2FleetHistory],
  title: "AWS reports no failing launches",
  readsResults: true,
  check(comparison, table) {
    const { resource } = comparison;
    if (!isRunning(resource)) return notApplicable();
    const launchers = [resource];
    const failure = failureOf(comparison);
    if (!failure) return saidOf(withoutFailure(comparison), { launchers });

    const { words, evidence } = failure;
    const { failure: word = OTHER_FAILURE, cause, fix } = failureIn(words ?? "") ?? {};
    return failed({
      target: resource,
      launchers,
      unreported: isStoppedByFault(table, resource)
        ? "Launches still fail, and another finding now says why."
        : undefined,
      faults: unique([words, ...evidence]).map((problem) => ({ value: resource.name, problem })),
      summary: `${titleOf(resource)} is failing to launch instances${cause ? `: ${cause}` : ""}.`,
      evidence: [...(words ? [`AWS says: ${words}`] : []), ...evidence],
      values: { aws: cause ?? "launches fail" },
      failure: word,
      fix: fix ?? "Put right what AWS's message names.",
      cause: cause && `${cause} ${resource.region}`,
    });
  },
};
