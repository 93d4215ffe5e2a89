import { textOf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { RULES } from "@/lib/model/findings/verdicts";
import type { PlannedChange } from "@/lib/model/terraform";
import { type Examined, usersOf } from "../context";
import { type Draft, nounOf } from "../draft";
import { resourceKeyOf } from "../live";
import { comparedRows } from "../rules/drift";
import { judgeField, type Upstream, uncompared } from "./fields";
import { forces, type Halves } from "./shown";

export interface Judged {
  drafts: Draft[];
  verdict: "phantom" | "pending" | "unknown";
  needlessReplacement: boolean;
}

const verdictsOf = (drafts: Draft[]): Set<string> => new Set(drafts.map((draft) => RULES[draft.rule].verdict));

function judged(drafts: Draft[], needlessReplacement = false): Judged {
  const verdicts = verdictsOf(drafts);
  const verdict = verdicts.has("pending")
    ? "pending"
    : verdicts.has("phantom") && !verdicts.has("unknown")
      ? "phantom"
      : "unknown";
  return { drafts: drafts.map((draft) => ({ ...draft, origin: "plan" })), verdict, needlessReplacement };
}

function wholeResource({ context, subject }: Examined, change: PlannedChange): Draft {
  const what = `the ${nounOf(subject)} ${subject.name}`;
  const holder = subject;
  if (change.action === "forget")
    return {
      rule: "planned-change",
      holder,
      summary: `The plan takes ${what} out of the state, and leaves it in AWS.`,
    };
  if (change.action === "create") {
    const name = textOf(change.after?.name);
    const taken =
      name &&
      !subject.stored &&
      context.byKey
        .get(resourceKeyOf(subject.type, subject.region, name))
        ?.some((other) => other.live && !other.change);
    return {
      rule: "planned-create",
      holder,
      summary: `The plan creates ${what}.`,
      evidence: taken ? ["AWS already has one of that name, so the apply will fail unless it is imported."] : [],
      cause: `plan ${subject.key}`,
    };
  }
  if (subject.presence.status === "gone")
    return {
      rule: "phantom-already-applied",
      holder,
      summary: `The plan destroys ${what}, which is gone already.`,
      fix: "Apply it: only the state changes.",
    };
  return {
    rule: "planned-destroy",
    holder,
    summary: `The plan destroys ${what}.`,
    affects: usersOf(context, subject).map(({ user }) => user.name),
  };
}

function fieldByField(
  examined: Examined,
  change: Halves,
  upstreamOf: Upstream,
  evenEmpty: boolean,
): { drafts: Draft[]; forcing: Draft[] } {
  const { fields } = RESOURCE_TYPES[examined.subject.type];
  const rows = new Map(comparedRows(examined).map((row) => [row.field, row]));
  const [drafts, forcing]: [Draft[], Draft[]] = [[], []];
  const note = (found: Draft[], isForced: boolean): void => {
    drafts.push(...found);
    // Plans before 0.15.3 do not say what forces a replacement, so anything may.
    if (isForced || change.forcedBy.length === 0) forcing.push(...found);
  };
  for (const field of fields.filter((each) => !each.reading && !each.merged))
    note(
      field.terraformOnly
        ? uncompared(examined, change, field.name, field)
        : judgeField(examined, change, field, rows.get(field), upstreamOf, evenEmpty),
      forces(change, field),
    );
  for (const name of new Set([...Object.keys(change.before), ...Object.keys(change.after)]))
    if (!fields.some((field) => field.name === name))
      note(uncompared(examined, change, name), change.forcedBy.includes(name));
  return { drafts, forcing };
}

function orderOf({ destroysFirst }: Halves, noun: string): string {
  if (destroysFirst === undefined)
    return `It destroys the present ${noun} first, unless create_before_destroy is set, which plan text this old does not show.`;
  return destroysFirst
    ? `It destroys the present ${noun} before it creates the new one.`
    : `It creates the new ${noun} before it destroys the present one.`;
}

function replacement({ context, subject }: Examined, change: Halves, drafts: Draft[], forcing: Draft[]): Judged {
  const followers = usersOf(context, subject)
    .map(({ user }) => user.name)
    .sort();
  const noun = nounOf(subject);
  const facts = [
    orderOf(change, noun),
    ...(followers.length > 0
      ? [`${listed(followers)} ${followers.length === 1 ? "launches" : "launch"} from it.`]
      : []),
  ];
  const needless = !change.requested && forcing.length > 0 && [...verdictsOf(forcing)].join() === "phantom";
  const told = drafts.map((draft): Draft => {
    if (!forcing.includes(draft)) return draft;
    const summary =
      `${draft.summary} ${needless ? `That would replace the ${noun} for nothing.` : RULES[draft.rule].verdict === "pending" ? `That replaces the ${noun}.` : ""}`.trim();
    return {
      ...draft,
      summary,
      severity: "medium",
      evidence: [...(draft.evidence ?? []), ...facts],
      affects: followers,
      cause: draft.cause ?? `plan ${subject.key}`,
    };
  });
  if (forcing.length > 0 && !change.requested) return judged(told, needless);
  const summary = `The plan replaces the ${noun} ${subject.name}${change.requested ? ", because it is tainted or that was asked for" : ", and does not show why"}.`;
  return judged([
    ...told,
    {
      rule: "planned-replace",
      holder: subject,
      summary,
      evidence: facts,
      affects: followers,
      cause: `plan ${subject.key}`,
    },
  ]);
}

/** Is this change real? */
export function judgeChange(examined: Examined, upstreamOf: Upstream): Judged | undefined {
  const { subject, aws } = examined;
  const { change, presence, stored } = subject;
  if (!change || change.action === "no-op") return undefined;
  if (change.action !== "create" && (presence.status === "unread" || presence.status === "out-of-reach"))
    return judged([]);
  if (change.action !== "update" && change.action !== "replace") return judged([wholeResource(examined, change)]);
  const cannotTell = (summary: string): Judged =>
    judged([
      { rule: "cannot-tell", holder: subject, summary, fix: "Plan again from the current state, and give both." },
    ]);
  if (!aws)
    return stored
      ? judged([])
      : cannotTell(`The plan changes ${subject.address}, which is not in the state that was given.`);

  const halves = {
    ...change,
    before: change.before ?? {},
    after: change.after ?? {},
    requested: change.requested || stored?.tainted,
  };
  let { drafts, forcing } = fieldByField(examined, halves, upstreamOf, false);
  // One empty spelling for another is no change, unless the plan shows nothing else.
  if (drafts.length === 0 && change.action === "update")
    ({ drafts, forcing } = fieldByField(examined, halves, upstreamOf, true));
  if (change.action === "replace") return replacement(examined, halves, drafts, forcing);
  return drafts.length > 0
    ? judged(drafts)
    : cannotTell(`The plan updates ${subject.name}, and shows no value that changes.`);
}
