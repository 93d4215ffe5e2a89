import { USER_DATA_LIMIT } from "@/lib/base/digests";
import { plural } from "@/lib/base/words";
import type { ReferenceKind } from "@/lib/diff/field";
import { GLOBAL } from "@/lib/model/aws/inventory";
import {
  joinKey,
  modulePrefixOf,
  type PlanError,
  typeOfAddress,
  type Workspace,
  withoutKeys,
} from "@/lib/model/terraform";
import type { Context } from "../context";
import { type Draft, nounOf } from "../draft";
import { listingKindOf } from "../future";
import { faultOf } from "../resolve";
import type { Holder } from "../subject";
import { holderAt } from "../subjects";
import { faultDraft } from "./references";
import { tooMuchUserData } from "./rejected-values";
import { checkOutput } from "./remote-state";

interface Explanation {
  meaning: string;
  evidence?: string[];
  fix?: string;
  drafts?: Draft[];
}

function holderOf(context: Context, workspace: Workspace, address: string): Holder {
  const own = context.subjects.filter((subject) => subject.workspace === workspace && !subject.stored?.deposed);
  const subject =
    own.find((each) => joinKey(each.address) === joinKey(address)) ??
    own.find((each) => withoutKeys(each.address) === address);
  return (
    subject ??
    holderAt(
      workspace,
      address,
      own.find((each) => each.region !== GLOBAL)?.region ?? context.inventory.regions[0] ?? "",
    )
  );
}

function oversizedTemplate(workspace: Workspace, address: string): Workspace["state"]["rendered"][number] | undefined {
  const oversized = workspace.state.rendered.filter(({ bytes }) => bytes > USER_DATA_LIMIT);
  return (
    oversized.find((template) => modulePrefixOf(template.address) === modulePrefixOf(address)) ??
    oversized.find((template) => modulePrefixOf(address).startsWith(modulePrefixOf(template.address)))
  );
}

function userDataDraft(workspace: Workspace, holder: Holder): Draft {
  const template = oversizedTemplate(workspace, holder.address);
  const rejected = {
    path: "user_data",
    key: "user_data",
    value: holder.address,
    fault: tooMuchUserData(template?.bytes),
  };
  return faultDraft(holder, rejected, `The ${nounOf(holder)} can never be created.`, {
    origin: "plan",
    evidence: template
      ? [`${template.address} renders ${plural(template.bytes, "byte")}.`]
      : ["Terraform's error says so."],
  });
}

function notFound(context: Context, workspace: Workspace, named: string): Explanation {
  const hidden = `"Not found" is about Terraform's own working state, not about AWS: ${named} failed validation, and Terraform 0.11 and older hide that error behind this one.`;
  const holder = holderOf(context, workspace, named);
  const stored = workspace.state.resources.find((resource) => withoutKeys(resource.address) === withoutKeys(named));
  const kind = listingKindOf(typeOfAddress(named));
  const found =
    stored && kind
      ? context.world.find(
          kind,
          holder.region,
          kind === "profiles" || kind === "roles" ? stored.id.toLowerCase() : stored.id,
        )
      : undefined;
  const whereabouts = !stored
    ? `${named} is not in the state: it was never created.`
    : found?.status === "found"
      ? `${stored.id} is still in AWS, so nothing was deleted.`
      : found?.status === "gone"
        ? `${stored.id} is gone from AWS as well.`
        : `Whether ${stored.id} is still in AWS could not be checked.`;
  if (/^aws_launch_/.test(holder.type) && oversizedTemplate(workspace, named))
    return {
      meaning: `${hidden} Its user data is too large.`,
      evidence: [whereabouts],
      drafts: [userDataDraft(workspace, holder)],
    };
  return {
    meaning: hidden,
    evidence: [whereabouts],
    fix: `Run terraform plan -target=${named} to see the real error.`,
  };
}

const REJECTED_KINDS: Record<string, ReferenceKind> = {
  launch_configuration: "launchConfiguration",
  target_group_arns: "targetGroup",
  iam_instance_profile: "profile",
};

function rejected(context: Context, holder: Holder, { attribute = "", values }: PlanError): Explanation {
  const kind = REJECTED_KINDS[attribute];
  const drafts = values.flatMap((value) => {
    const reference = kind && { kind, value, path: attribute, key: attribute };
    const fault = reference && faultOf(context, holder, reference);
    return fault
      ? [
          faultDraft(holder, { ...reference, fault }, "AWS refused it during the apply.", {
            origin: "plan",
            values: { plan: value },
          }),
        ]
      : [];
  });
  if (drafts.length > 0) return { meaning: `AWS refused the ${attribute} of ${holder.name}.`, drafts };
  if (values.length === 0)
    return {
      meaning: `AWS refused the ${attribute} of ${holder.name}, and the message does not say which value.`,
      fix: "Give fleetdiff the plan as well, so that it can follow the planned value.",
    };
  return {
    meaning: `AWS refused ${values.join(", ")}, which exists now. It was probably too new: IAM and EC2 take some seconds to see a new resource.`,
    fix: "Apply again.",
  };
}

function remoteOutputs(context: Context, holder: Holder, error: PlanError, meaning: string): Explanation {
  const checks = error.references.flatMap(
    (reference) => checkOutput(context, holder, error.attribute, reference) ?? [],
  );
  // Terraform's own word that an output is absent needs no producer to confirm it.
  const confirmed = (draft: Draft): Draft =>
    error.kind === "output-missing" && draft.rule === "cannot-tell"
      ? {
          ...draft,
          rule: "remote-output-missing",
          summary: `${holder.name} reads ${draft.values?.plan}, an output that Terraform did not find.`,
          fix: "Add the output to the producing state and apply that first.",
        }
      : draft;
  const drafts = checks.flatMap(({ draft }) => (draft ? [confirmed(draft)] : []));
  return {
    meaning,
    evidence: checks.map(({ finding }) => finding),
    drafts,
    fix: drafts.length > 0 ? undefined : "Apply the remote state first (terraform apply -target), then apply again.",
  };
}

function explain(context: Context, workspace: Workspace, holder: Holder, error: PlanError): Explanation {
  switch (error.kind) {
    case "resource-not-found":
      return notFound(context, workspace, error.names ?? holder.address);
    case "user-data-too-long":
      return { meaning: "The user data is over AWS's limit.", drafts: [userDataDraft(workspace, holder)] };
    case "reference-rejected":
      return rejected(context, holder, error);
    case "output-missing":
      return remoteOutputs(
        context,
        holder,
        error,
        "A remote state did not have an output that the configuration reads.",
      );
    case "diffs-did-not-match":
      return remoteOutputs(
        context,
        holder,
        error,
        "A value was planned as known and turned out otherwise during the apply. An unresolved remote-state reference does that: the plan takes its text for the value.",
      );
    case "other":
      return { meaning: "fleetdiff does not know this error.", fix: "Put it right, and plan again." };
  }
}

/** Terraform's error text, given in place of a plan. */
export function planErrors(context: Context, workspace: Workspace): Draft[] {
  const { plan } = workspace;
  return (plan?.errors ?? []).flatMap((error) => {
    const address = error.address ?? error.names;
    const holder = address
      ? holderOf(context, workspace, address)
      : holderAt(workspace, plan?.name ?? "plan", GLOBAL, "plan");
    const { meaning, drafts = [], ...more } = explain(context, workspace, holder, error);
    return [
      {
        rule: "plan-failed",
        holder,
        origin: "plan",
        attributeKey: `${error.kind} ${error.names ?? ""}`.trim(),
        summary: `Terraform stopped with an error. ${meaning}`,
        cause: drafts[0]?.cause,
        ...more,
      },
      ...drafts,
    ];
  });
}
