import { groupBy, unique } from "@/lib/base/collections";
import { type Attributes, textOf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { referencesOf } from "@/lib/catalog/references";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { templateSource } from "@/lib/catalog/types/launch-template";
import { fromAws } from "@/lib/diff/from-aws";
import { quoted } from "@/lib/diff/hcl";
import type { Items } from "@/lib/model/aws/inventory";
import { RULES } from "@/lib/model/findings/verdicts";
import { type Examined, launches, usersOf } from "../context";
import { type Draft, notRead, nounOf } from "../draft";
import { ownerOf } from "../owners";
import { type Fault, faultOf } from "../resolve";
import { type Holder, isRunning, type Subject } from "../subject";
import { itemOf } from "../world";
import { type Rejected, rejectedValues } from "./rejected-values";

/** What a holder would launch with, and for whom. A template has one for each version in use. */
export interface Launchable {
  attributes: Attributes;
  users: Subject[];
  version?: number;
}

export function launchablesOf({ context, subject, around, aws }: Examined): Launchable[] {
  if (!aws || !isRunning(subject)) return [];
  const uses = usersOf(context, subject).filter(({ user }) => !context.group || user.awsId === context.group);
  if (subject.type !== "aws_launch_template")
    return [{ attributes: aws, users: launches(subject) ? [subject] : uses.map(({ user }) => user) }];
  const template = subject.live.item as Items["templates"];
  const byVersion = groupBy(uses, ({ version }) => itemOf(context.world.version(subject.region, template, version)));
  const inUse = [...byVersion].flatMap(([version, users]): Launchable[] => {
    if (!version) return [];
    const attributes =
      version.VersionNumber === template.LatestVersionNumber
        ? aws
        : fromAws(RESOURCE_TYPES[subject.type].fields, templateSource(template, version), around);
    return [{ attributes, users: users.map(({ user }) => user), version: version.VersionNumber }];
  });
  const hasLatest = inUse.some(({ attributes }) => attributes === aws);
  return [
    ...inUse,
    ...(hasLatest || context.group ? [] : [{ attributes: aws, users: [], version: template.LatestVersionNumber }]),
  ].sort((a, b) => (b.version ?? 0) - (a.version ?? 0));
}

function consequenceFor(holder: Holder, users: Subject[], consequence = "cannot launch instances"): string {
  if (users.length === 0) return `Nothing launches from this ${nounOf(holder)} now.`;
  const names = unique(users.map((user) => user.name)).sort();
  const noun = users.every((user) => user.type === "aws_spot_fleet_request") ? "Fleet" : "Group";
  return `${noun}${names.length > 1 ? "s" : ""} ${listed(names)} ${consequence}.`;
}

/** A fault as a finding on its holder. `ending` says what follows from it. */
export function faultDraft(
  holder: Holder,
  { path, key, value, fault }: Rejected,
  ending: string,
  more: Partial<Draft>,
): Draft {
  const place = {
    attribute: path,
    attributeKey: /security_group|subnet|vpc_zone|target_group|launch_specification/.test(key)
      ? `${key}[${value}]`
      : key,
  };
  if (fault.unread)
    return notRead(holder, fault.unread, `${fault.problem}, which ${holder.name} names,`, {
      ...place,
      attributeKey: key,
      origin: more.origin,
      ...(fault.fix && { fix: fault.fix }),
    });
  const isBroken = RULES[fault.rule].verdict === "broken";
  return {
    rule: fault.rule,
    holder,
    ...place,
    summary: isBroken ? `${fault.problem} ${ending}`.trim() : fault.problem,
    fix: fault.fix,
    snippet: fault.replacement && `${key.split(".").at(-1)} = ${quoted(fault.replacement)}`,
    cause: fault.cause ?? `${fault.rule} ${value}`,
    ...more,
    evidence: [...(fault.evidence ?? []), ...(more.evidence ?? [])],
  };
}

export function faultsIn({ context, subject }: Examined, attributes: Attributes): Rejected[] {
  const { fields } = RESOURCE_TYPES[subject.type];
  const faults = rejectedValues(fields, attributes, subject.type === "aws_launch_template");
  for (const reference of referencesOf(fields, attributes)) {
    const fault = faultOf(context, subject, reference);
    if (fault) faults.push({ ...reference, fault });
  }
  return faults;
}

function leakedName({ subject }: Examined): Draft[] {
  const name = textOf(subject.stored?.attributes.name) ?? subject.name;
  if (!subject.stored || !name.includes("${")) return [];
  const fault: Fault = {
    rule: "expression-leaked",
    problem: `The name ${name} is the text of a Terraform expression that was never resolved.`,
    fix: "Apply what the expression reads first (terraform apply -target), then replace this resource.",
  };
  return [faultDraft(subject, { path: "name", key: "name", value: name, fault }, "", { values: { state: name } })];
}

/** AWS's order of launch specifications is not the state's, and a finding's path counts in the state. */
function pathInState({ subject }: Examined, { path, key, value }: Rejected): { path: string; stated?: string } {
  const stated = subject.stored ? referencesOf(RESOURCE_TYPES[subject.type].fields, subject.stored.attributes) : [];
  const alike = stated.filter(
    (reference) => reference.key.replace(/[._](arn|name)$/, "") === key.replace(/[._](arn|name)$/, ""),
  );
  const same = alike.find(
    (reference) =>
      reference.value === value || value.endsWith(`/${reference.value}`) || reference.value.endsWith(`/${value}`),
  );
  return { path: same?.path ?? path, stated: same?.value ?? (alike.length === 1 ? alike[0]?.value : undefined) };
}

/** Can the next instance launch? Follows what AWS has now, whatever the state says. */
export function liveReferences(examined: Examined): Draft[] {
  const { context, subject } = examined;
  const found = launchablesOf(examined).flatMap((launchable) =>
    faultsIn(examined, launchable.attributes).map((rejected) => ({ ...launchable, rejected })),
  );
  const drafts = [
    ...groupBy(found, ({ rejected }) => `${rejected.fault.rule} ${rejected.key} ${rejected.value}`).values(),
  ].flatMap((same): Draft[] => {
    const [first] = same;
    const users = same.flatMap((each) => each.users);
    // A controller's leftovers are its own business.
    if (!first || (users.length === 0 && ownerOf(context, subject))) return [];
    const { path, stated } = pathInState(examined, first.rejected);
    const versions = unique(same.map(({ version }) => version));
    return [
      faultDraft(
        subject,
        { ...first.rejected, path },
        consequenceFor(subject, users, first.rejected.fault.consequence),
        {
          values: { state: stated, aws: first.rejected.value },
          evidence:
            versions.length > 0 ? [`It is named in version ${listed(versions.map(String))} of ${subject.name}.`] : [],
          affects: users.filter((user) => user !== subject).map((user) => user.name),
          severity: users.length === 0 ? "low" : undefined,
        },
      ),
    ];
  });
  return [...drafts, ...leakedName(examined)];
}
