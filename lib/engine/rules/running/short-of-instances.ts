import { textsOf } from "@/lib/base/values";
import { shellQuoted } from "@/lib/base/words";
import { activities } from "@/lib/catalog/listings/activities";
import { launchChecksOf } from "../../launch/checks";
import { titleOf } from "../../resource";
import type { Rule } from "../../rule";
import { failureOf, loopOf } from "../../running/activities";
import { capacityOfGroup, isDiagnosed } from "../../running/members";

export const shortOfInstances: Rule = {
  name: "short-of-instances",
  verdict: "unknown",
  severity: "high",
  meaning:
    "The group has fewer instances than it wants, and nothing that was read says why. Reported when one group is diagnosed.",
  check(comparison) {
    const { estate, resource, aws, lookups } = comparison;
    if (!isDiagnosed(comparison)) return undefined;
    const { desired, inService, pending = 0 } = capacityOfGroup(comparison);
    if (inService === undefined)
      return [{ target: resource, notChecked: { reason: "The group was saved without its instances." } }];
    const isSuspended = textsOf(aws?.suspended_processes).includes("Launch");
    if (inService + pending >= desired || isSuspended || failureOf(comparison) || loopOf(comparison).length > 0)
      return [];
    if (launchChecksOf(estate, resource).some(({ stopsLaunch }) => stopsLaunch)) return [];
    const absence = lookups.absence(activities);
    return [
      {
        target: resource,
        summary: `${titleOf(resource)} wants ${desired} and has ${inService} in service and ${pending} pending. Nothing that was read says why.`,
        evidence: [absence.status === "unread" ? absence.reason : "Its scaling activities show no launch that failed."],
        fix: "If the desired capacity has only just risen, check again in a minute. Otherwise read its scaling activities.",
        snippet: `aws autoscaling describe-scaling-activities --auto-scaling-group-name ${shellQuoted(resource.name)}`,
      },
    ];
  },
};
