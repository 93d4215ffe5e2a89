import { USER_DATA_LIMIT } from "@/lib/base/digests";
import { type Attributes, isDigest, isEmpty, textsOf } from "@/lib/base/values";
import { type Reference, referencesOf } from "@/lib/catalog/references";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { holdsUnknown } from "@/lib/diff/align";
import type { ListingKind } from "@/lib/model/aws/inventory";
import { type Plan, type PlannedChange, withoutKeys } from "@/lib/model/terraform";
import { type Context, type Examined, launches, usersOf } from "../context";
import { type Draft, nounOf } from "../draft";
import { futureOf } from "../future";
import { type Fault, faultOf, TARGETS } from "../resolve";
import { isRunning, type Subject } from "../subject";
import { faultDraft } from "./references";
import { type Rejected, rejectedValues, tooMuchUserData } from "./rejected-values";

const identity = ({ kind, value, template }: Reference): string => `${kind} ${value} ${template?.Version ?? ""}`;
const rolesOf = (profile: Attributes | undefined): string[] =>
  textsOf([profile?.role ?? null, ...textsOf(profile?.roles)]);
const isRoleless = (profile: Attributes): boolean =>
  [profile.role, profile.roles].every((role) => isEmpty(role) && !holdsUnknown(role));

function destroyer(context: Context, subject: Subject, listing: ListingKind, value: string): PlannedChange | undefined {
  const isHere = (change: PlannedChange): boolean =>
    !change.region || !subject.region || change.region === subject.region;
  return context.workspaces
    .flatMap(({ plan }) => (plan ? (futureOf(plan).destroyed(listing, value) ?? []) : []))
    .find(isHere);
}

function destroyedFault(context: Context, subject: Subject, { kind, value, key }: Reference): Fault | undefined {
  const { listing, noun } = TARGETS[kind];
  const change = destroyer(context, subject, listing, value);
  return (
    change && {
      rule: "reference-destroyed-by-plan",
      problem: `The plan ${change.action === "replace" ? "replaces" : "destroys"} ${change.address}, and ${subject.name} goes on naming the ${noun} ${value}.`,
      fix: `Keep ${change.address}, or change ${key} in the same apply.`,
    }
  );
}

function plannedFault({ context, subject }: Examined, plan: Plan, reference: Reference): Fault | undefined {
  const fault = faultOf(context, subject, reference);
  const { listing } = TARGETS[reference.kind];
  // Creating the target cannot mend how a reference is written.
  const isMiswritten =
    fault?.rule === "instance-profile-malformed" || (listing === "profiles" && reference.value.includes(":role/"));
  return futureOf(plan).provided(listing, reference.value) && !isMiswritten ? undefined : fault;
}

function profileFaults(examined: Examined, plan: Plan, { before, after }: PlannedChange): Rejected[] {
  if (examined.subject.type !== "aws_iam_instance_profile" || !after) return [];
  const place = { path: after.role === undefined && after.roles !== undefined ? "roles" : "role", key: "role" };
  if (isRoleless(after) && !(before && isRoleless(before))) {
    const fault: Fault = {
      rule: "instance-profile-has-no-role",
      problem: `The plan leaves the instance profile ${examined.subject.name} with no role, so its instances would get no credentials.`,
      fix: "Set role.",
    };
    return [{ ...place, value: "(not set)", fault }];
  }
  return rolesOf(after)
    .filter((role) => !rolesOf(before).includes(role))
    .flatMap((value) => {
      const fault = plannedFault(examined, plan, { kind: "role", value, ...place });
      return fault ? [{ ...place, value, fault }] : [];
    });
}

/** A plan holds only a hash of a launch configuration's user data, but the template that renders it has a size. */
function renderedFaults(plan: Plan, subject: Subject, { references, after }: PlannedChange): Rejected[] {
  const sources = references.user_data ?? [];
  const templates = [...plan.rendered, ...(subject.workspace?.state.rendered ?? [])];
  const template = templates.find(({ address }) => sources.includes(`${withoutKeys(address)}.rendered`));
  const isOnlyHash = isDigest(after?.user_data) && after.user_data.size === undefined;
  return template && isOnlyHash && template.bytes > USER_DATA_LIMIT
    ? [{ path: "user_data", key: "user_data", value: template.address, fault: tooMuchUserData(template.bytes) }]
    : [];
}

/** What the plan would break: in its own values, and in what others go on using. */
export function plannedReferences(examined: Examined): Draft[] {
  const { context, subject, aws } = examined;
  const { change, presence } = subject;
  if (
    !context.workspaces.some(({ plan }) => plan) ||
    change?.action === "delete" ||
    subject.stored?.deposed ||
    presence.status === "out-of-reach"
  )
    return [];
  const users = usersOf(context, subject)
    .filter(({ user }) => user.change?.action !== "delete")
    .map(({ user }) => user.name);
  if (!change?.after && !(isRunning(subject) && (subject.workspace || launches(subject) || users.length > 0)))
    return [];

  const { fields } = RESOURCE_TYPES[subject.type];
  const plan = subject.workspace?.plan;
  const current = aws ? referencesOf(fields, aws) : [];
  const checkedAlready = new Set(current.map(identity));
  const faults = (change?.after ? referencesOf(fields, change.after) : current).flatMap((reference): Rejected[] => {
    const fault =
      destroyedFault(context, subject, reference) ??
      (plan && !checkedAlready.has(identity(reference)) ? plannedFault(examined, plan, reference) : undefined);
    return fault ? [{ ...reference, fault }] : [];
  });
  if (plan && change?.after) {
    const isTemplate = subject.type === "aws_launch_template";
    const standing = new Set(rejectedValues(fields, aws ?? {}, isTemplate).map(({ key, value }) => key + value));
    const rejected = rejectedValues(fields, change.after, isTemplate).filter(
      ({ key, value }) => !standing.has(key + value),
    );
    faults.push(...rejected, ...renderedFaults(plan, subject, change), ...profileFaults(examined, plan, change));
  }
  const risk = change?.destroysFirst
    ? [`The plan destroys the present ${nounOf(subject)} first, so a failed apply leaves none.`]
    : [];
  return faults.map((rejected) =>
    faultDraft(
      subject,
      rejected,
      subject.type === "aws_iam_instance_profile"
        ? ""
        : "Applying the plan would fail, or leave nothing able to launch.",
      { origin: "plan", values: { plan: rejected.value }, affects: users, evidence: risk },
    ),
  );
}
