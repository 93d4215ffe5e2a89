import type { CollectRequest } from "@/lib/aws/collect";
import { sole } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { listed } from "@/lib/base/words";
import { reconcile } from "@/lib/engine";
import type { Inputs } from "@/lib/engine/context";
import { BEYOND_DIAGNOSIS } from "@/lib/engine/rules/diagnosis";
import type { Inventory } from "@/lib/model/aws/inventory";
import { countByVerdict, type Finding } from "@/lib/model/findings/finding";
import { describeRule, hides, type IgnoreRule, isExpired } from "@/lib/model/findings/ignore";
import { type ReportHead, type StateUsed, statusOf } from "@/lib/model/findings/report";
import type { State, Workspace } from "@/lib/model/terraform";
import { regionsIn, wantedIn } from "./wanted";

export type LiveRequest = Omit<CollectRequest, "wanted"> & { workspaces: Workspace[] };

/** Without regions of its own, a request takes those of the states, else the SDK's default. */
export async function readLive({ workspaces, regions: asked, ...request }: LiveRequest): Promise<Inventory> {
  const [{ collect }, { defaultRegion }] = await Promise.all([import("@/lib/aws/collect"), import("@/lib/aws/access")]);
  const named = asked.length > 0 ? asked : regionsIn(workspaces);
  const fallback = named.length > 0 ? undefined : await defaultRegion(request.access.profile);
  return collect({
    ...request,
    regions: fallback ? [fallback] : named,
    wanted: (region) => wantedIn(workspaces, region),
  });
}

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

function scopeInWords({ group, scope }: Inputs): string {
  if (group) return `the group ${group} and its launch chain`;
  return scope === "account" ? "everything listed in the account" : "the states' resources and what they refer to";
}

/** One comparison, as a report. */
export function check(
  inputs: Inputs,
  rules: IgnoreRule[],
  notes: string[],
  now: Date,
): { head: ReportHead; findings: Finding[] } {
  const { findings: all, gaps, plans, checked, unclaimed } = reconcile(inputs);
  const { account, regions, deniedRegions, origin, takenAt } = inputs.inventory;
  const hidden = new Map(rules.filter((rule) => !isExpired(rule, now)).map((rule) => [rule, 0]));
  const active = [...hidden.keys()];
  const findings = all.filter((finding) => {
    const rule = active.find((each) => hides(each, finding));
    if (rule) hidden.set(rule, (hidden.get(rule) ?? 0) + 1);
    return !rule;
  });
  const counts = countByVerdict(findings);
  const head: ReportHead = {
    version: 1,
    generatedAt: now.toISOString(),
    scope: scopeInWords(inputs),
    status: statusOf(counts),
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
        states: inputs.workspaces.map(({ state }) => stateUsed(state)),
      },
    ],
    notRead: gaps.map((gap) => ({ ...gap, account })),
    ignored: [...hidden]
      .filter(([, count]) => count > 0)
      .map(([rule, count]) => ({ match: describeRule(rule), reason: rule.reason, expires: rule.expires, count })),
    plans,
    notes: [
      ...notes,

      ...rules
        .filter((rule) => isExpired(rule, now))
        .map((rule) => `The ignore rule for ${describeRule(rule)} expired on ${rule.expires?.slice(0, 10)}.`),
      ...(inputs.group ? [`Not checked: ${listed(BEYOND_DIAGNOSIS, 10).replaceAll(", unless", " unless")}.`] : []),
    ],
  };
  return { head, findings };
}
