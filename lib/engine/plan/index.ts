import { append, groupBy, remembered } from "@/lib/base/collections";
import { textOf, textsOf } from "@/lib/base/values";
import { listed, plural } from "@/lib/base/words";
import { type Row, topFieldOf } from "@/lib/diff/rows";
import type { ChangeVerdict, PlanVerdict } from "@/lib/model/findings/finding";
import { type Plan, type PlannedChange, TYPE_NOUNS, type Workspace, withoutKeys } from "@/lib/model/terraform";
import { type Context, examine, usersOf } from "../context";
import type { Draft } from "../draft";
import type { Subject } from "../subject";
import { type Judged, judgeChange } from "./change";

const identitiesOf = (change: PlannedChange): string[] =>
  ["id", "arn", "name"].flatMap((name) => textOf(change.before?.[name]) ?? []);

/** Finds the changes that an unknown value waits for: by the value that it has now, else by what its expression names. */
function upstreamFinder(plan: Plan): (change: PlannedChange, row: Row) => PlannedChange[] {
  const acting = plan.changes.filter((change) => change.action !== "no-op" && change.action !== "delete");
  const byAddress = groupBy(acting, (change) => withoutKeys(change.address));
  const byValue = new Map<string, PlannedChange[]>();
  for (const change of acting) for (const value of new Set(identitiesOf(change))) append(byValue, value, change);

  return (change, row) => {
    const owner = row.parent && row.owners.before;
    // A template's version is known by the id that stands beside it.
    const values = textsOf(
      [
        row.cells.before?.raw ?? null,
        row.field.name === "version" ? (owner?.id ?? owner?.launch_template_id ?? null) : null,
      ].flat(),
    );
    const named = (change.references[topFieldOf(row).name] ?? []).flatMap((reference) => {
      const steps = reference.split(".");
      return steps.flatMap((_, at) => byAddress.get(steps.slice(0, at + 1).join(".")) ?? []);
    });
    const valued = values
      .flatMap((value) => byValue.get(value) ?? [])
      .filter((other) => other !== change && other.type !== "aws_autoscaling_group");
    const both = valued.filter((other) => named.includes(other));
    return both.length > 0 ? both : named.length > 0 ? named.filter((other) => other !== change) : valued;
  };
}

function headlineOf(plan: Plan, changes: ChangeVerdict[]): string {
  if (changes.length === 0)
    return plan.errors.length > 0 ? "Terraform stopped with an error." : "The plan changes no fleet resource.";
  const count = (verdict: string): number => changes.filter((change) => change.verdict === verdict).length;
  const [phantoms, unknown] = [count("phantom"), count("unknown")];
  const total = plural(changes.length, "change");
  const needless = [
    ...groupBy(
      changes.filter((change) => change.needlessReplacement),
      (change) => change.type,
    ),
  ].map(([type, some]) => plural(some.length, TYPE_NOUNS[type] ?? type));
  const verdict =
    phantoms > 0
      ? `${phantoms} of ${total} ${phantoms === 1 ? "is" : "are"} phantom`
      : `${count("pending")} of ${total} ${count("pending") === 1 ? "is" : "are"} real`;
  return `${[verdict, needless.length > 0 && `applying replaces ${listed(needless)} for nothing`, unknown > 0 && `${unknown} could not be checked`].filter(Boolean).join("; ")}.`;
}

export function judgePlan(
  context: Context,
  workspace: Workspace,
  plan: Plan,
): { drafts: Draft[]; verdict: PlanVerdict } {
  const subjects = new Map(
    context.subjects.flatMap((subject) =>
      subject.workspace === workspace && subject.change ? [[subject.change, subject] as const] : [],
    ),
  );
  const findUpstream = upstreamFinder(plan);
  const results = new Map<Subject, Judged | undefined>();
  const underWay = new Set<Subject>();

  const judge = (subject: Subject): Judged | undefined => {
    if (underWay.has(subject)) return undefined;
    underWay.add(subject);
    const result = remembered(results, subject, () =>
      judgeChange(examine(context, subject), (row) => {
        const upstream = (subject.change ? findUpstream(subject.change, row) : []).map((change) => {
          const source = subjects.get(change);
          const verdict = source && judge(source);
          return {
            address: change.address,
            key: source?.key,
            phantom: verdict?.verdict === "phantom" || verdict?.needlessReplacement === true,
          };
        });
        return upstream.find(({ phantom }) => !phantom) ?? upstream[0];
      }),
    );
    underWay.delete(subject);
    return result;
  };

  const drafts: Draft[] = [];
  const changes: ChangeVerdict[] = [];
  for (const [change, subject] of subjects) {
    const result = judge(subject);
    if (!result) continue;
    drafts.push(...result.drafts);
    const followers =
      change.action === "replace"
        ? usersOf(context, subject)
            .map(({ user }) => user.name)
            .sort()
        : [];
    changes.push({
      address: change.address,
      type: change.type,
      resourceKey: subject.key,
      action: change.action,
      verdict: result.verdict,
      needlessReplacement: result.needlessReplacement,
      destroysFirst: change.destroysFirst === true,
      followers,
    });
  }
  return {
    drafts,
    verdict: {
      workspace: workspace.id,
      name: plan.name,
      state: workspace.state.name,
      headline: headlineOf(plan, changes),
      changes,
      otherChanges: plan.otherChanges,
    },
  };
}
