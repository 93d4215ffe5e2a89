import { unique } from "@/lib/base/collections";
import { shortDigest } from "@/lib/base/digests";
import { recordOf, textOf } from "@/lib/base/values";
import { capitalised } from "@/lib/base/words";
import { tagMap } from "@/lib/catalog/types/common";
import type { Finding } from "@/lib/model/findings/finding";
import { isAlarm, RULES, type RuleName, type Severity } from "@/lib/model/findings/verdicts";
import { TYPE_NOUNS } from "@/lib/model/terraform";
import type { Context } from "./context";
import { maskOf, secretsOf } from "./masking";
import type { Holder } from "./subject";
import type { Unread } from "./world";

type Told =
  | "attribute"
  | "attributeKey"
  | "evidence"
  | "values"
  | "fix"
  | "snippet"
  | "lastResort"
  | "affects"
  | "cause"
  | "origin";

/** What a rule says. Identity, place and the guard against secrets are added in one place, by `finish`. */
export interface Draft extends Partial<Pick<Finding, Told>> {
  rule: RuleName;
  holder: Holder;
  summary: string;
  severity?: Severity;
}

export const nounOf = (holder: Pick<Holder, "type">): string => TYPE_NOUNS[holder.type] ?? holder.type;
export const titleOf = (holder: Holder): string => `${capitalised(nounOf(holder))} ${holder.name}`;

export const notRead = (holder: Holder, { kind, reason }: Unread, what: string, more: Partial<Draft> = {}): Draft => ({
  rule: "not-read",
  holder,
  summary: `${what} could not be checked. ${reason}`,
  fix: "Allow that call, or add its output, and check again.",
  cause: `listing ${kind}`,
  ...more,
});

/** While a state cannot be trusted, what rests on it is no alarm, and not green either. */
function settled(context: Context, draft: Draft): Draft {
  const { verdict } = RULES[draft.rule];
  if (!isAlarm(verdict) || draft.origin === "plan") return draft;
  const { holder } = draft;
  const unsettled =
    verdict === "unmanaged"
      ? context.workspaces.find((workspace) => workspace.unsettled)?.unsettled
      : holder.workspace?.unsettled;
  if (!unsettled || (verdict === "broken" && !unsettled.applying)) return draft;
  if (verdict !== "unmanaged" && unsettled.addresses && !unsettled.addresses.includes(holder.address)) return draft;
  const { attribute, attributeKey } = draft;
  return {
    rule: "state-unsettled",
    holder,
    attribute,
    attributeKey,
    summary: `${titleOf(holder)} cannot be judged just now. ${unsettled.reason}`,
    cause: `unsettled ${unsettled.reason}`,
  };
}

export function tagsOf({ live, stored }: Holder): Record<string, string> {
  if (live?.item.Tags) return tagMap(live.item.Tags);
  return Object.fromEntries(
    Object.entries(recordOf(stored?.attributes.tags)).flatMap(([key, value]) =>
      textOf(value) ? [[key, String(value)]] : [],
    ),
  );
}

export function finish(context: Context, raw: Draft): Finding {
  const {
    rule,
    holder,
    severity,
    origin = "live",
    attribute,
    attributeKey = attribute,
    affects = [],
    ...said
  } = settled(context, raw);
  const { account } = context.inventory;
  // With two claims on one resource, each claim has its own findings.
  const claim = (context.byKey.get(holder.key)?.length ?? 0) > 1 ? `${holder.workspace?.id}:${holder.address}` : "";
  const mask = maskOf(secretsOf(context, holder.key));
  const { summary, evidence = [], values = {}, fix, snippet, lastResort, cause } = mask(said);
  const groups = unique(affects).sort();
  return {
    resource: holder.address,
    verdict: RULES[rule].verdict,
    attribute,
    rule,
    severity: severity ?? RULES[rule].severity,
    summary,
    values,
    evidence,
    fix,
    snippet,
    lastResort,
    affects: groups,
    cause,
    origin,
    type: holder.type,
    account: holder.stored?.account ?? account,
    region: holder.region || holder.stored?.region,
    awsId: holder.awsId,
    state: holder.workspace?.state.name,
    tags: mask(tagsOf(holder)),
    // A value can stand in brackets, as a security group does.
    attributeKey: attributeKey?.replace(/\[.*\]/, mask),
    resourceKey: holder.key,
    fingerprint: shortDigest([
      account,
      holder.key,
      claim,
      rule,
      attributeKey,
      origin === "plan" && RULES[rule].verdict === "broken",
    ]),
    valuesDigest: shortDigest([values.state, values.aws, values.plan]),
  };
}
