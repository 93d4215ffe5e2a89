import { listItems, resourceKeyOf } from "@/lib/catalog/resource-type";
import { speaksFor, whyNotKept } from "@/lib/catalog/schemas";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { Lookups, Unread } from "@/lib/model/aws/lookups";
import type { Workspace } from "@/lib/model/terraform/inputs";
import type { Comparison } from "../../comparison";
import { unreadPartsOf } from "../../comparison";
import type { Estate } from "../../estate";
import { listingToFind } from "../../launch/named";
import type { Target } from "../../resource";
import { targetAt, titleOf } from "../../resource";
import type { Outcome, Problem, Rule, Unchecked } from "../../rule";

export const couldNotRead = (
  target: Target,
  { listing, reason }: Unread,
  what: string,
  more: Partial<Problem> = {},
): Problem => ({
  target,
  rule: notRead,
  summary: `${what} could not be checked. ${reason}`,
  fix: "Allow that call, or add its output, and check again.",
  cause: `listing ${listing.kind}`,
  obstacle: reason,
  ...more,
});

export const notCheckedWithout = (target: Target, { listing, reason }: Unread, check?: string): Unchecked => ({
  target,
  notChecked: { reason, action: listing.action, ...(check && { check }) },
});

const COMPARISON = "comparison";

function unreadOf({ estate, resource }: Comparison): Outcome[] {
  const { presence, stored, definition } = resource;
  if (stored?.deposed) return [];
  if (presence.status !== "unread")
    return unreadPartsOf(estate, resource).map((unread) => notCheckedWithout(resource, unread, COMPARISON));
  if (!definition.isAddedLater) return [couldNotRead(resource, presence, titleOf(resource))];
  // A state that was cut down is named once, and lacks no permission.
  const isKept = !resource.workspace || speaksFor(resource.workspace.state, resource.type);
  return isKept ? [notCheckedWithout(resource, presence, COMPARISON)] : [];
}

function typesNotKept(estate: Estate, workspace: Workspace): Outcome[] {
  const { state, isUnread } = workspace;
  const dropped = estate.types.filter(({ type }) => !speaksFor(state, type));
  if (isUnread || dropped.length === 0) return [];
  const target = targetAt(workspace, state.name, GLOBAL, "state");
  return [{ target, notChecked: { check: COMPARISON, reason: whyNotKept(state) } }];
}

/** A listing that was not read hides what no state claims, so the account cannot be called whole. */
function unlistedTypes(estate: Estate, aws: Lookups): Outcome[] {
  const { region } = aws;
  const types = estate.types.filter(({ type, isNeverUnmanaged }) => !isNeverUnmanaged && estate.judges(type));
  return types.flatMap((definition) => {
    const { listing, isAddedLater } = definition;
    const { unread } = listItems(definition, aws);
    const target = {
      type: "listing",
      key: `${region}/listing/${listing.kind}`,
      address: listing.noun,
      name: listing.noun,
      region,
    };
    if (!unread) return [];
    return isAddedLater
      ? notCheckedWithout({ ...target, address: `any ${definition.noun}` }, unread, "resource-unmanaged")
      : couldNotRead(target, unread, `Whether ${region || "the region"} has unmanaged ${listing.noun}`);
  });
}

function unlistedGroup(aws: Lookups, name: string): Problem[] {
  const { region } = aws;
  const absence = aws.absence(listingToFind(name));
  const target = {
    type: autoScalingGroup.type,
    key: resourceKeyOf(autoScalingGroup, region, name),
    address: name,
    name,
    region,
  };
  return absence.status === "unread" ? [couldNotRead(target, absence, `The group ${name}`)] : [];
}

export const notRead: Rule = {
  name: "not-read",
  verdict: "unknown",
  severity: "low",
  meaning: "A listing that the check needs is absent, cut short or refused.",
  check: unreadOf,
  checkState: typesNotKept,
  checkAccount(estate) {
    const { world, askedAbout } = estate;
    const { inventory, scope, group } = estate.inputs;
    const regions = inventory.regions.map((region) => world.in(region));
    if (group !== undefined) return askedAbout.length === 0 ? regions.flatMap((aws) => unlistedGroup(aws, group)) : [];
    return scope === "account" ? regions.flatMap((aws) => unlistedTypes(estate, aws)) : [];
  },
};
