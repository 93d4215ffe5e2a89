import { groupBy, pick, sole, unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { canHarm, dependencyChangesIn } from "@/lib/catalog/dependencies/changes";
import { estateOf, reconcile } from "@/lib/engine";
import type { Inputs } from "@/lib/engine/estate";
import { vitalsOf } from "@/lib/engine/views/readiness";
import { regionsIn } from "@/lib/inputs/wanted";
import { countByVerdict, type Finding } from "@/lib/model/findings/finding";
import { accepts, describeRule, hides, type IgnoreRule, isExpired } from "@/lib/model/findings/ignore";
import { type ReportHead, type StateUsed, statusOf } from "@/lib/model/findings/report";
import type { State, Workspace } from "@/lib/model/terraform/inputs";

import type { Judged } from "./read-live";

/** Saved listings that name no region are taken to be the states' own. */
export function regionHint(asked: string[], workspaces: Workspace[]): string | undefined {
  if (asked.length > 1)
    throw new InputError("Saved AWS CLI output is of one region. Give --region once, or not at all.");
  return asked[0] ?? sole(regionsIn(workspaces));
}

export const stateUsed = ({ name, format, serial, lineage }: Pick<State, keyof StateUsed>): StateUsed => ({
  name,
  format,
  serial,
  lineage,
});

function scopeInWords({ group, scope, workspaces }: Inputs): string {
  if (group) return `the group ${group}, with its scaling and its launch chain`;
  if (scope === "account") return "everything listed in the account";
  const besides = dependencyChangesIn(workspaces).some(canHarm)
    ? ", and every group and fleet that the plan can touch"
    : "";
  return `the states' resources and what they refer to${besides}`;
}

const BEYOND_DIAGNOSIS =
  "Not checked: what a plan would break, spot capacity unless a launch has failed on it, whether an alarm's threshold suits the load, programs that set the capacity, organization policies, and what an instance does after it boots.";

/** One comparison, as a report. */
export function check(
  inputs: Inputs,
  rules: IgnoreRule[],
  notes: string[],
  judged?: Judged,
): { head: ReportHead; findings: Finding[] } {
  const { now } = inputs;
  const estate = judged?.estate ?? estateOf(inputs);
  const { findings: all, gaps, notChecked: notMade, plans, checked, unclaimed } = reconcile(estate, judged?.table);
  const { account, regions, deniedRegions, origin, takenAt } = inputs.inventory;
  const active = rules.filter((rule) => !isExpired(rule, now));
  const hidden = groupBy(all, (finding) => active.find((rule) => hides(rule, finding)));
  const accepted = groupBy(notMade, (entry) => active.find((rule) => accepts(rule, entry, account)));
  const [findings, notChecked] = [hidden.get(undefined) ?? [], accepted.get(undefined) ?? []];
  const counts = countByVerdict(findings);
  const head: ReportHead = {
    version: 1,
    generatedAt: now.toISOString(),
    scope: scopeInWords(inputs),
    status: statusOf(counts, checked, notChecked),
    counts,
    checked,
    unclaimed,
    accounts: [
      {
        account,
        regions,
        deniedRegions,
        origin,
        takenAt,
        scope: inputs.scope,
        types: inputs.types,
        states: inputs.workspaces.map(({ state }) => stateUsed(state)),
      },
    ],
    notRead: gaps.map((gap) => ({ ...gap, account })),
    notChecked,
    vitals:
      inputs.group === undefined
        ? undefined
        : unique(estate.askedAbout.map(({ key }) => estate.resourceAt(key))).map((resource) =>
            vitalsOf(estate, resource),
          ),
    ignored: active
      .filter((rule) => hidden.has(rule) || accepted.has(rule))
      .map((rule) => ({
        match: describeRule(rule),
        ...pick(rule, "reason", "expires"),
        count: hidden.get(rule)?.length ?? 0,
        accepted: accepted.get(rule)?.length,
      })),
    plans,
    notes: [
      ...notes,

      ...rules
        .filter((rule) => isExpired(rule, now))
        .map((rule) => `The ignore rule for ${describeRule(rule)} expired on ${rule.expires?.slice(0, 10)}.`),
      ...(inputs.group ? [BEYOND_DIAGNOSIS] : []),
    ],
  };
  return { head, findings };
}
