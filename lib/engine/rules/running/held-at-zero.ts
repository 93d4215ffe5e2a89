import { scheduledActions } from "@/lib/catalog/listings/scheduled-actions";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { scheduleThatSet } from "../../drift/schedules";
import { isRunning, titleOf } from "../../resource";
import { failed, notApplicable, passed, saidOf } from "../../results";
import type { Rule } from "../../rule";
import { unlessDiagnosed } from "../../running/members";

export const heldAtZero: Rule = {
  name: "held-at-zero",
  verdict: "broken",
  severity: "high",
  meaning: "The group's maximum size is 0, so it starts no instance. Reported when one group is diagnosed.",
  appliesTo: [autoScalingGroup],
  reads: [scheduledActions],
  title: "The group is allowed to launch",
  check(comparison) {
    const { resource, aws } = comparison;
    if (!isRunning(resource)) return notApplicable();
    if (aws?.max_size !== 0) return saidOf(passed(), { launchers: [resource] });
    const schedule = scheduleThatSet(comparison, "max_size");
    return failed({
      ...unlessDiagnosed(comparison),
      target: resource,
      attribute: "max_size",
      values: { aws: "0" },
      summary: `${titleOf(resource)} is held at a maximum size of 0${schedule ? ` by the scheduled action ${schedule}` : ""}, so it starts no instance.`,
      fix: schedule ? `Raise max_size now, and change ${schedule} if it should not do this again.` : "Raise max_size.",
    });
  },
};
