// From what a rule says of each value to rows of the table: where, for whom, and what the plan does about it.

import { groupBy } from "@/lib/base/collections";
import { listed } from "@/lib/base/words";
import { referencesOf } from "@/lib/catalog/references";
import { REFERS_TO } from "@/lib/catalog/referents";
import { lastSegment } from "@/lib/model/aws/arn";
import { fold } from "@/lib/model/findings/outcome";
import type { Comparison } from "../comparison";
import { sharedAnalysis } from "../comparison";
import { acts } from "../future";
import { ownerOf } from "../owners";
import { causesInPlan, evidenceOfCauses, launchersNeeding, planCanChange } from "../plan/touched";
import type { Resource, Target } from "../resource";
import { namesOfAll, nounOf } from "../resource";
import type { About, Failed, Problem, Result, RuleFacts } from "../results";
import { failed, saidOf } from "../results";
import type { Rule } from "../rule";
import { consequenceFor, consequenceOfPlan } from "./consequences";
import type { When } from "./graph";
import { NO_CREDENTIALS_FOLLOW } from "./iam";
import type { Fault, Use, ValueResult, Written } from "./references";
import { usesItsOwnReferences } from "./references";
import { movingToLatest, repairOf } from "./repairs";

/** Attributes that hold several references, so that the value is part of a finding's identity. */
const HOLDS_SEVERAL = /security_group|subnet|vpc_zone|target_group|launch_specification/;

const aboutValue = ({ key, value, to, template }: Written): About => ({
  attributeKey: HOLDS_SEVERAL.test(key) ? `${key}[${value}]` : key,
  reference: to && { to, value, template },
});

/** A fault, on the resource that holds the value. `ending` says what follows from it. */
export const failureAt = (
  rule: RuleFacts,
  target: Target,
  written: Written,
  fault: Fault,
  ending: string,
  more: Partial<Problem>,
): Failed =>
  failed({
    target,
    ...aboutValue(written),
    attribute: written.path,
    summary: `${fault.problem} ${ending}`.trim(),
    fix: fault.fix,
    cause: fault.cause ?? `${rule.name} ${written.value}`,
    faults: [{ value: written.value, problem: fault.problem }],
    stopsLaunch: fault.consequence !== NO_CREDENTIALS_FOLLOW,
    // A value that names nothing is right or wrong by itself.
    isImmutable: !written.to,
    ...more,
    evidence: [...(fault.evidence ?? []), ...(more.evidence ?? [])],
  });

const stemOfKey = (key: string): string => key.replace(/[._](arn|name)$/, "");

/** By attribute, and by attribute and name. */
const statedReferences = sharedAnalysis(({ resource: { stored, definition } }) => {
  const stated = stored ? referencesOf(definition.fields, stored.attributes) : [];
  return {
    byKey: groupBy(stated, ({ key }) => stemOfKey(key)),
    byName: groupBy(stated, ({ key, value }) => `${stemOfKey(key)} ${lastSegment(value)}`),
  };
});

/** AWS's order of launch specifications is not the state's, and a finding's path counts in the state. */
function inState(comparison: Comparison, { path, key, value }: Written): { path: string; stated?: string } {
  const { byKey, byName } = statedReferences(comparison);
  const same = byName.get(`${stemOfKey(key)} ${lastSegment(value)}`)?.[0];
  const alike = byKey.get(stemOfKey(key)) ?? [];
  return { path: same?.path ?? path, stated: same?.value ?? (alike.length === 1 ? alike[0]?.value : undefined) };
}

const versionsNote = ({ versions }: Use<unknown>, { name }: Target): string[] =>
  versions.length > 0 ? [`It is named in version ${listed(versions.map(String))} of ${name}.`] : [];

/** A version cannot be edited. A fault that only older ones have is cured by moving on, if the latest is sound. */
function adviceOn(
  { estate, resource, aws }: Comparison,
  { value, versions }: Use<Written>,
  fault: Fault,
): Partial<Problem> {
  const latest = Number(resource.live?.item.LatestVersionNumber);
  if (versions.length === 0 || versions.includes(latest))
    return fault.replacement ? repairOf(estate, value, fault.replacement) : {};

  const inLatest = referencesOf(resource.definition.fields, aws ?? {}).filter(
    ({ key }) => stemOfKey(key) === stemOfKey(value.key),
  );
  const isOfLatest = ({ reference, origin }: Result): boolean =>
    origin !== "plan" && inLatest.some(({ to, value }) => to === reference?.to && value === reference.value);
  const thenMove = `Then move what is pinned to version ${listed(versions.map(String))} to the new one.`;
  return {
    advise: (others) =>
      inLatest.length === 0 || fold(others.filter(isOfLatest)) === "passed"
        ? movingToLatest(estate, resource, versions)
        : { fix: `${fault.fix ?? ""} ${thenMove}`.trim() },
  };
}

const namesBeside = (resource: Resource, users: Target[]): string[] =>
  namesOfAll(users.filter(({ key }) => key !== resource.key));
const isLaunchable = (resource: Resource): boolean =>
  usesItsOwnReferences(resource) || resource.definition.launchSettings !== undefined;

function whyUnreported({ estate, resource }: Comparison, { users }: Use<unknown>): string | undefined {
  if (!isLaunchable(resource)) return "It is reported on what names the profile.";
  if (users.length === 0 && estate.inputs.group !== undefined) return "The group does not launch from it.";
  const launchesAnything = users.length > 0 && !resource.definition.consequence;
  return !launchesAnything && ownerOf(estate, resource)
    ? "Nothing launches from it, and another controller owns it."
    : undefined;
}

function resultNow(rule: RuleFacts, comparison: Comparison, use: Use<Written>, result: ValueResult): Result {
  const { resource } = comparison;
  const { attributeKey, reference } = aboutValue(use.value);
  if (result.outcome === "passed")
    return { outcome: "passed", attributeKey, reference, launchers: use.users, isUnused: result.isUnused };
  const about = { attributeKey, reference, launchers: use.users };
  if (result.outcome === "unknown")
    return saidOf(result, { unreported: result.unreported ?? whyUnreported(comparison, use), ...about });
  if (result.outcome !== "failed") return saidOf(result, about);

  const { path, stated } = inState(comparison, use.value);
  return failureAt(
    rule,
    resource,
    { ...use.value, path },
    result,
    consequenceFor(resource, use.users, result.consequence),
    {
      ...adviceOn(comparison, use, result),
      launchers: use.users,
      unreported: whyUnreported(comparison, use),
      values: { state: stated, aws: use.value.value },
      evidence: [...versionsNote(use, resource), ...(resource.live?.complaints ?? [])],
      affects: namesBeside(resource, use.users),
      severity: use.users.length === 0 ? "low" : undefined,
    },
  );
}

/** A group launches in any of its subnets. */
function hasSubnetLeft({ estate, resource }: Comparison, { to }: Written): boolean {
  const aws = estate.awsAt("planned", resource.region);
  const named =
    estate.plannedGraph?.launchesOf(resource).flatMap(({ settings }) => settings.subnets?.value ?? []) ?? [];
  return (
    to === REFERS_TO.subnet && !acts(resource.change) && named.some((id) => aws.find(to.listing, id).status === "found")
  );
}

function failureAfterPlan(
  rule: RuleFacts & Pick<Rule, "reads">,
  comparison: Comparison,
  use: Use<Written>,
  fault: Fault,
): Failed {
  const { estate, resource } = comparison;
  const risk = resource.change?.destroysFirst
    ? [`The plan destroys the present ${nounOf(resource)} first, so a failed apply leaves none.`]
    : [];
  const causes = causesInPlan(estate, use.users, rule.reads ?? []).filter(
    ({ change }) => !fault.problem.includes(change.address),
  );
  const users = isLaunchable(resource) ? use.users : launchersNeeding(estate, nounOf(resource), resource.name);
  const isAtRisk = hasSubnetLeft(comparison, use.value);
  const ending = isAtRisk
    ? "Launches would succeed only in its other subnets."
    : consequenceOfPlan(resource, use.users, fault.consequence);
  return failureAt(rule, resource, use.value, fault, isLaunchable(resource) ? ending : "", {
    origin: "plan",
    ...(fault.replacement && repairOf(estate, use.value, fault.replacement)),
    severity: isAtRisk ? "high" : undefined,
    values: { plan: use.value.value },
    launchers: users,
    affects: namesBeside(resource, users),
    evidence: [...evidenceOfCauses(causes), ...(use.users.length > 0 ? versionsNote(use, resource) : []), ...risk],
  });
}

/**
 * Judges each value as AWS is, and apart from that what the plan would bring about: a new value, or an old one that more
 * launches would use. `judge` gives nothing for a value that is not the rule's.
 */
export function resultsOfUses<Value extends Written>(
  rule: RuleFacts & Pick<Rule, "reads">,
  comparison: Comparison,
  uses: Record<When, Map<string, Use<Value>>>,
  judge: (value: Value, when: When) => ValueResult | undefined,
): Result[] {
  const { estate, resource } = comparison;
  const results: Result[] = [];
  const failing = new Set<string>();

  for (const [identity, use] of uses.now) {
    const judged = judge(use.value, "now");
    if (!judged) continue;
    const result = resultNow(rule, comparison, use, judged);
    results.push(result);
    if (result.outcome !== "failed") continue;
    failing.add(identity);
    const later = uses.planned.get(identity);
    const staysInUse = later !== undefined && (later.users.length > 0 || use.users.length === 0);
    result.repairedByPlan = estate.future && (!staysInUse || judge(use.value, "planned")?.outcome === "passed");
  }

  for (const [identity, use] of uses.planned) {
    const present = new Set(uses.now.get(identity)?.users.map(({ key }) => key));
    const isNothingNew = failing.has(identity) && use.users.every(({ key }) => present.has(key));
    const isLeftOver = !resource.workspace && use.users.length === 0;
    const judged = isNothingNew || isLeftOver ? undefined : judge(use.value, "planned");
    if (judged?.outcome === "failed") results.push(failureAfterPlan(rule, comparison, use, judged));
    else if (judged && planCanChange(estate, [resource, ...use.users], rule.reads ?? []))
      results.push({ ...judged, ...aboutValue(use.value), origin: "plan" });
  }
  return results;
}
