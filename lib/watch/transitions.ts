import { groupBy } from "@/lib/base/collections";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { ANY_REGION, GLOBAL } from "@/lib/model/aws/inventory";
import type { Finding } from "@/lib/model/findings/finding";
import { isAlarm, RULES } from "@/lib/model/findings/verdicts";
import type { EvaluationDetails, FindingRow, OpenEpisode, Transitions } from "@/lib/model/installation/records";
import { isJudged } from "@/lib/model/terraform";

export interface Sighting {
  findings: Finding[];
  rows: FindingRow[];
  regions: string[];
  details: EvaluationDetails;
  previous?: EvaluationDetails;
}

const stem = (attributeKey: string): string => /^\w+/.exec(attributeKey)?.[0] ?? "";

function leftScope({ sourceId }: OpenEpisode, finding: Finding, { details, previous, regions }: Sighting): boolean {
  const region = finding.resourceKey.split("/")[0] ?? "";
  if (region !== GLOBAL && region !== ANY_REGION && !regions.includes(region)) return true;
  if (finding.origin === "plan") return !details.plans.some(({ workspace }) => !sourceId || workspace === sourceId);
  const isPresent = (id: string): boolean => details.states.some((state) => state.id === id);
  if (sourceId) return !isPresent(sourceId);
  // What no state claims was in scope through the account's switch, or through a state that used it.
  return (
    details.scope === "state" &&
    (previous?.scope === "account" || !(previous?.states ?? []).every(({ id }) => isPresent(id)))
  );
}

function wasNotChecked(finding: Finding, unknowns: Finding[], { details }: Sighting): boolean {
  const covers = ({ attributeKey, rule }: Finding): boolean =>
    rule !== "plan-failed" &&
    (!attributeKey || !finding.attributeKey || stem(attributeKey) === stem(finding.attributeKey));
  const own = isJudged(finding.type) ? RESOURCE_TYPES[finding.type].listing : undefined;
  const restsOn = [...RULES[finding.rule].restsOn, ...(finding.rule === "launches-failing" ? ["fleetHistory"] : [])];
  const gaps = details.gaps.filter(
    ({ region }) => region === GLOBAL || region === ANY_REGION || region === finding.region,
  );
  // A reference into a listing that is simply absent shows as an unknown of its own.
  const isBlind = gaps.some(
    ({ kind, status, optional }) =>
      kind === own || (restsOn.includes(kind) && (status !== "absent" || (optional && kind !== "fleetHistory"))),
  );
  return isBlind || unknowns.some(covers);
}

/** Sets an evaluation's findings against the open episodes. Only a check that was really made can resolve one. */
export function transitionsOf(open: OpenEpisode[], sighting: Sighting): Transitions {
  const unseen = new Map(open.map((episode) => [episode.fingerprint, episode]));
  const transitions: Transitions = { opened: [], updated: [], held: [], resolved: [], outOfScope: [] };
  for (const row of sighting.rows) {
    const episode = unseen.get(row.fingerprint);
    unseen.delete(row.fingerprint);
    if (!episode) transitions.opened.push(row);
    else if (episode.held || episode.dataDigest !== row.dataDigest) transitions.updated.push({ episode, row });
  }
  const unknowns = groupBy(
    sighting.findings.filter(({ verdict }) => verdict === "unknown"),
    (finding) => finding.resourceKey,
  );
  for (const episode of unseen.values()) {
    const finding = JSON.parse(episode.data) as Finding;
    if (leftScope(episode, finding, sighting)) transitions.outOfScope.push(episode.id);
    else if (!isAlarm(finding.verdict) || !wasNotChecked(finding, unknowns.get(finding.resourceKey) ?? [], sighting))
      transitions.resolved.push(episode.id);
    else if (!episode.held) transitions.held.push(episode.id);
  }
  return transitions;
}
