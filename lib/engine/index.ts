import { InputError } from "@/lib/base/errors";
import { type Finding, type PlanVerdict, type Reconciliation, worstFirst } from "@/lib/model/findings/finding";
import { RULES } from "@/lib/model/findings/verdicts";
import { type Context, contextOf, type Examined, examine, type Inputs, isInScope } from "./context";
import { type Draft, finish, notRead } from "./draft";
import { judgePlan } from "./plan";
import { diagnosis } from "./rules/diagnosis";
import { drift } from "./rules/drift";
import { instances } from "./rules/instances";
import { launchFailures } from "./rules/launch-failures";
import { planErrors } from "./rules/plan-errors";
import { plannedReferences } from "./rules/planned-references";
import { presence } from "./rules/presence";
import { liveReferences } from "./rules/references";
import { plannedOutputs, staleOutputs } from "./rules/remote-state";
import { isUnclaimed, unlisted, unmanaged } from "./rules/unmanaged";
import type { Subject } from "./subject";

export type { Inputs } from "./context";

/** Stored with each evaluation. Raise it when the same inputs can give other findings. */
export const ENGINE_VERSION = 1;

const SUBJECT_RULES: ((examined: Examined) => Draft[])[] = [
  presence,
  unmanaged,
  drift,
  liveReferences,
  plannedReferences,
  plannedOutputs,
  instances,
  diagnosis,
];

/** Failing launches are a symptom, and are reported only where no broken reference is their cause. */
function unexplainedFailures(context: Context, subjects: Subject[], drafts: Draft[]): Draft[] {
  const stoppers = drafts.filter(
    ({ rule, origin }) =>
      RULES[rule].verdict === "broken" &&
      origin !== "plan" &&
      rule !== "instance-profile-has-no-role" &&
      rule !== "role-not-assumable",
  );
  const explained = new Set(
    stoppers.flatMap(({ holder, affects = [] }) => [holder.name, ...affects].map((name) => `${holder.region} ${name}`)),
  );
  return subjects
    .filter((subject) => !explained.has(`${subject.region} ${subject.name}`))
    .flatMap((subject) => launchFailures(context, subject));
}

function absentGroup({ world, inventory }: Context, name: string): Draft[] {
  const unread = inventory.regions.flatMap((region) => {
    const absence = world.absence("groups", region, name);
    return absence.status === "unread"
      ? [
          notRead(
            {
              type: "aws_autoscaling_group",
              key: `${region}/aws_autoscaling_group/${name}`,
              address: name,
              name,
              region,
            },
            absence,
            `The group ${name}`,
          ),
        ]
      : [];
  });
  if (unread.length === 0)
    throw new InputError(
      `There is no Auto Scaling group named ${name} in ${inventory.regions.join(", ") || "these listings"}.`,
    );
  return unread;
}

/** Drops a finding that only says again what another says better. */
function withoutEchoes(findings: Finding[]): Finding[] {
  const emptyOutputs = new Set(
    findings
      .filter(({ rule }) => rule === "remote-output-empty" || rule === "remote-output-missing")
      .map(({ resourceKey }) => resourceKey),
  );
  const standing = new Set(
    findings
      .filter(({ origin }) => origin === "live")
      .map(({ resourceKey, rule, attributeKey }) => `${resourceKey} ${rule} ${attributeKey}`),
  );
  const isEcho = ({ origin, rule, resourceKey, attributeKey, verdict }: Finding): boolean =>
    origin === "plan" &&
    ((rule === "instance-profile-has-no-role" && emptyOutputs.has(resourceKey)) ||
      (verdict === "unknown" && standing.has(`${resourceKey} ${rule} ${attributeKey}`)));
  const seen = new Set<string>();
  return findings.filter(
    (finding) => !isEcho(finding) && !seen.has(finding.fingerprint) && seen.add(finding.fingerprint),
  );
}

export function reconcileContext(context: Context): Reconciliation {
  const subjects = context.subjects.filter((subject) => isInScope(context, subject));
  const drafts = subjects.flatMap((subject) => {
    const examined = examine(context, subject);
    return SUBJECT_RULES.flatMap((rule) => rule(examined));
  });
  const plans: PlanVerdict[] = [];
  const more = [
    unexplainedFailures(context, subjects, drafts),
    unlisted(context),
    context.group && subjects.length === 0 ? absentGroup(context, context.group) : [],
  ];
  for (const workspace of context.group ? [] : context.workspaces) {
    const judged = workspace.plan && judgePlan(context, workspace, workspace.plan);
    if (judged) plans.push(judged.verdict);
    more.push(judged?.drafts ?? [], staleOutputs(context, workspace), planErrors(context, workspace));
  }
  return {
    findings: withoutEchoes(
      [drafts, ...more]
        .flat()
        .map((draft) => finish(context, draft))
        .sort((a, b) => worstFirst(a, b) || a.summary.localeCompare(b.summary)),
    ),
    gaps: context.world.gaps(),
    plans,
    checked: subjects.filter(({ presence: { status } }) => status === "found" || status === "gone").length,
    unclaimed:
      context.scope === "account" || context.group
        ? 0
        : context.subjects.filter((subject) => isUnclaimed(context, subject)).length,
  };
}

/** States, plans and an inventory in; findings out. No I/O and no clock. */
export const reconcile = (inputs: Inputs): Reconciliation => reconcileContext(contextOf(inputs));
