// Terraform's error text, given in place of a plan: which resource each error is about.

import { USER_DATA_LIMIT } from "@/lib/base/digests";
import type { Reference } from "@/lib/catalog/references";
import { REFERS_TO } from "@/lib/catalog/referents";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { Referent } from "@/lib/model/aws/lookups";
import { joinKey, modulePrefixOf, typeOfAddress, withoutKeys } from "@/lib/model/terraform/addresses";
import type { PlanError, RenderedTemplate, Workspace } from "@/lib/model/terraform/inputs";
import type { Estate } from "../estate";
import type { Target } from "../resource";
import { targetAt } from "../resource";

export function targetNamed(estate: Estate, workspace: Workspace, address: string): Target {
  const own = estate.once(targetNamed, workspace, () =>
    estate.resources.filter((each) => each.workspace === workspace && !each.stored?.deposed),
  );
  const resource =
    own.find((each) => joinKey(each.address) === joinKey(address)) ??
    own.find((each) => withoutKeys(each.address) === address);
  const region = own.find((each) => each.region !== GLOBAL)?.region ?? estate.inputs.inventory.regions[0] ?? "";
  return resource ?? targetAt(workspace, address, region);
}

export function errorsIn(estate: Estate, workspace: Workspace): { target: Target; error: PlanError }[] {
  const { plan } = workspace;
  return (plan?.errors ?? []).map((error) => {
    const address = error.address ?? error.names;
    return {
      error,
      target: address
        ? targetNamed(estate, workspace, address)
        : targetAt(workspace, plan?.name ?? "plan", GLOBAL, "plan"),
    };
  });
}

const REFERENTS: Record<string, Referent> = {
  launch_configuration: REFERS_TO.launchConfiguration,
  target_group_arns: REFERS_TO.targetGroup,
  iam_instance_profile: REFERS_TO.profile,
};

export function referencesRejectedBy({ kind, attribute = "", values }: PlanError): Reference[] {
  const to = kind === "reference-rejected" && REFERENTS[attribute];
  return to ? values.map((value) => ({ to, value, path: attribute, key: attribute })) : [];
}

export const rejectedReferencesIn = (
  estate: Estate,
  workspace: Workspace,
): { target: Target; reference: Reference }[] =>
  errorsIn(estate, workspace).flatMap(({ target, error }) =>
    referencesRejectedBy(error).map((reference) => ({ target, reference })),
  );

/** The template that renders too much for this address: in its own module, else in one above it. */
export function oversizedTemplateFor(workspace: Workspace, address: string): RenderedTemplate | undefined {
  const oversized = workspace.state.rendered.filter(({ bytes }) => bytes > USER_DATA_LIMIT);
  const module = modulePrefixOf(address);
  return (
    oversized.find((each) => modulePrefixOf(each.address) === module) ??
    oversized.find((each) => module.startsWith(modulePrefixOf(each.address)))
  );
}

/** The resource whose user data an error blames, openly or behind "not found". */
export function withTooMuchUserData(
  estate: Estate,
  workspace: Workspace,
  target: Target,
  error: PlanError,
): Target | undefined {
  if (error.kind === "user-data-too-long") return target;
  const named = error.names ?? target.address;
  const isHidden =
    error.kind === "resource-not-found" &&
    /^aws_launch_/.test(typeOfAddress(named)) &&
    oversizedTemplateFor(workspace, named);
  return isHidden ? targetNamed(estate, workspace, named) : undefined;
}
