// A critical finding wakes someone. Whichever rule raised it, it stays critical only if no way of launching is left to
// something that can need an instance, and AWS has not just shown otherwise.

import { sole, unique } from "@/lib/base/collections";
import { shortDigest } from "@/lib/base/digests";
import { listed } from "@/lib/base/words";
import { typeNamed } from "@/lib/catalog/types";
import type { Witness } from "@/lib/model/findings/finding";
import type { Severity } from "@/lib/model/findings/verdicts";
import { SEVERITIES } from "@/lib/model/findings/verdicts";
import { awsAttributesOf } from "../comparison";
import type { Estate } from "../estate";
import type { Resource } from "../resource";
import { isLauncher } from "../resource";
import type { Failed, RuleFacts } from "../results";
import { awsDisagrees } from "../rules/launch/aws-disagrees";
import type { Table } from "../table";
import { reportedAs } from "../table";
import { waysOf } from "./in-use";
import { hasFixedImage, launchedSince } from "./seen-to-launch";
import { hasWayLeft, isUsedByAWay } from "./ways-left";

/** Why a fault does not stop one launcher, and how much it matters then. */
interface Reprieve {
  key: string;
  severity: Severity;
  reason: string;
  /** The instance that speaks against the rule. */
  instance?: string;
  /** It could not launch, but need not. */
  isIdle?: boolean;
}

function witnessOf(estate: Estate, rule: RuleFacts, { target, attributeKey, values }: Failed): Witness | undefined {
  const { witnesses, inventory, keyer } = estate.inputs;
  if (!witnesses || !keyer || !inventory.takenAt || inventory.origin !== "live") return undefined;
  // Keyed, since the value can be sensitive.
  const fault = keyer(shortDigest([target.key, rule.name, attributeKey, values?.aws]));
  return witnesses.get(fault) ?? { fault, since: inventory.takenAt };
}

function reprieveOf(estate: Estate, table: Table, result: Failed, launcher: Resource): Reprieve | undefined {
  const { key, name, definition, live } = launcher;
  const { reference, witness, stopsLaunch, isImmutable } = result;
  const ways = waysOf(estate, launcher);
  const idle = live && definition.whyIdle?.(awsAttributesOf(estate, launcher) ?? {}, live);
  // A group with several templates may have launched from a sound one.
  const isOneSource = sole(ways.map(({ source }) => source)) !== undefined;
  const isTimeless = isImmutable && isOneSource && ways.every(hasFixedImage);
  const hasWayLeftBeside =
    reference && isUsedByAWay(estate, launcher, reference) && hasWayLeft(estate, table, launcher);
  const proof = isTimeless ? { instance: witness?.instance } : isOneSource && witness;
  const instance = stopsLaunch && proof && !hasWayLeftBeside ? launchedSince(estate, ways, proof) : undefined;
  if (instance) return { key, instance, severity: "info", reason: `${name} launches all the same` };
  if (idle) return { key, isIdle: true, severity: idle.isForGood ? "low" : "medium", reason: `${name} ${idle.reason}` };
  if (reference && ways.length > 0 && !isUsedByAWay(estate, launcher, reference) && ways[0]?.launcher !== launcher)
    return {
      key,
      severity: "medium",
      reason: `${name} launches from EKS's own copy, so only its next update would fail`,
    };
  return hasWayLeftBeside ? { key, severity: "high", reason: `${name} can still launch in other ways` } : undefined;
}

function lowered(rule: RuleFacts, result: Failed, reprieves: Reprieve[]): Partial<Failed> {
  const fault = unique(result.faults?.map(({ problem }) => problem) ?? []).sort()[0] ?? result.summary;
  const summary = `${fault} ${listed(reprieves.map(({ reason }) => reason).sort())}.`;
  const [proof] = reprieves.filter(({ instance }) => instance);
  if (!proof || reprieves.some(({ severity }) => severity === "high"))
    return { summary, severity: SEVERITIES.find((each) => reprieves.some(({ severity }) => severity === each)) };
  return {
    summary,
    rule: awsDisagrees,
    severity: undefined,
    attributeKey: `${result.attributeKey}[${rule.name}]`,
    evidence: [
      `AWS launched ${proof.instance} in this very way, so it and the rule ${rule.name} disagree.`,
      ...(result.evidence ?? []),
    ],
    fix: "Nothing needs repair while launches succeed. Please report the disagreement.",
    snippet: undefined,
    remedies: undefined,
    advise: undefined,
    witness: result.witness && { ...result.witness, instance: proof.instance },
  };
}

/** It runs once all the rules about launches have spoken, since ways can be stopped by different ones. */
export function lowerWhatIsNotEarned(estate: Estate, table: Table): void {
  const changes: [Failed, Partial<Failed>][] = [];
  for (const row of table.open) {
    const { result } = row;
    if (result.outcome !== "failed" || result.origin === "plan" || !result.launchers?.length) continue;
    const rule = reportedAs(row);
    if (rule.verdict !== "broken" || (result.severity ?? rule.severity) !== "critical") continue;
    if (typeNamed(result.target.type)?.startsNothing) {
      changes.push([result, { severity: "high" }]);
      continue;
    }
    if (result.stopsLaunch) result.witness = witnessOf(estate, rule, result);
    const reprieves = result.launchers.flatMap(({ key }) => {
      const launcher = estate.resourceAt(key);
      return (launcher && isLauncher(launcher) && reprieveOf(estate, table, result, launcher)) || [];
    });
    const spared = reprieves.filter(({ isIdle }) => !isIdle).map(({ key }) => key);
    changes.push([
      result,
      { spared, ...(reprieves.length === result.launchers.length && lowered(rule, result, reprieves)) },
    ]);
  }
  // Each was weighed against the others as the rules left them.
  for (const [result, change] of changes) Object.assign(result, change);
}
