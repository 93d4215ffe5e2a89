import { dig, isHidden, isUnknown } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { LISTINGS, listingNamed } from "@/lib/catalog/listings";
import { groups } from "@/lib/catalog/listings/groups";
import { referencesOf } from "@/lib/catalog/references";
import { REFERS_TO } from "@/lib/catalog/referents";
import type { ResourceType } from "@/lib/catalog/resource-type";
import { findItem, resourceKeyOf, unreadOf } from "@/lib/catalog/resource-type";
import { speaksFor, whyNotKept } from "@/lib/catalog/schemas";
import { LAUNCHER_TYPES, RESOURCE_TYPES } from "@/lib/catalog/types";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { fieldFromAws } from "@/lib/diff/from-aws";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { Lookups, Unread } from "@/lib/model/aws/lookups";
import { GONE } from "@/lib/model/aws/lookups";
import type { Workspace } from "@/lib/model/terraform/inputs";
import type { Comparison } from "../../comparison";
import { awsSideOf } from "../../comparison";
import type { Estate } from "../../estate";
import { acts } from "../../future";
import { unreadLaunchers } from "../../launch/graph";
import { listingToFind } from "../../launch/named";
import { beyondReach } from "../../plan/beyond-reach";
import { plannedValuesOf } from "../../plan/planned";
import { nounsHarmedIn, touchesOn } from "../../plan/touched";
import type { Target } from "../../resource";
import { isLauncher, titleOf } from "../../resource";
import type { Results, Unknown } from "../../results";
import { asFinding, cannotKnow, notApplicable, passedUnless, SENSITIVE_VALUES, saidOf, unknown } from "../../results";
import type { Rule } from "../../rule";
import type { LookedUp } from "../../world";

/** The gap of a state that was stored without some types. */
export const STORED_STATES = "stored-states";

const couldNotRead = (target: Target, unread: Unread, what: string): Unknown =>
  asFinding(unknown(unread), {
    target,
    summary: `${what} could not be checked. ${unread.reason}`,
    fix: "Allow that call, or add its output, and check again.",
    cause: `listing ${unread.listing.kind}`,
  });

/** A plan can also break what it does not touch, so a resource that cannot be read at all leaves it open. */
export const bearsOnPlan = ({ change, workspace, live }: Target): boolean =>
  acts(change) || (!live && Boolean(workspace?.plan?.changes.some(acts)));

/** What was not read of a resource that was found, such as an instance's volumes, by the attribute that needs it. */
function unreadParts({ estate, resource, surroundings }: Comparison): Unknown[] {
  const { world } = estate;
  const { definition, live } = resource;
  // Looked up again, so that the collector learns of them.
  const isLacking = ({ listing, region, id, isRead }: LookedUp): boolean =>
    world.in(region).absence(listing, id).status === "unread" &&
    !isRead &&
    listingNamed(listing.kind).use === "on-demand";
  if (!live || awsSideOf(estate, resource)[1].filter(isLacking).length === 0) return [];

  const source = live.source ?? live.item;
  const parts: Unknown[] = [];
  for (const field of definition.fields) {
    if (typeof field.api !== "function" && !field.fields) continue;
    const [, lookups] = world.recording(() => fieldFromAws(field, source, surroundings));
    for (const { listing, region, id } of lookups.filter(isLacking)) {
      const absence = world.in(region).absence(listing, id);
      if (absence.status === "unread")
        parts.push(saidOf(unknown(absence), { attributeKey: field.name, concernsPlan: acts(resource.change) }));
    }
  }
  return parts;
}

/** No launch check can judge a planned value that it cannot see. */
function hiddenInPlan({ estate, resource }: Comparison): Unknown[] {
  const planned = plannedValuesOf(estate, resource);
  if (!planned) return [];
  const hidden = resource.definition.fields.filter(
    ({ name, type, holdsTags, terraformOnly, reading }) =>
      !holdsTags &&
      !terraformOnly &&
      !reading &&
      !/^(userData|secret)$/.test(type) &&
      !/^(description|tags_all)$/.test(name) &&
      isHidden(planned[name]),
  );
  if (hidden.length === 0 || !resource.workspace?.plan?.changes.some(acts)) return [];
  const advice = estate.inputs.isPreview
    ? "A server gets a sensitive value only if it is an AWS id in a JSON plan. Check the JSON plan without --server."
    : "Give it as JSON: terraform show -json PLANFILE.";
  const reason = `The plan hides ${listed(hidden.map(({ name }) => name))} of ${resource.name}, so the planned value was not judged. ${advice}`;
  return [{ ...unknown({ gap: SENSITIVE_VALUES, reason }), origin: "plan" }];
}

/** A template or launch configuration that the plan makes is followed through the plan. Other references cannot be. */
function knownAfterApply({ resource: { change, definition, name } }: Comparison): Unknown[] {
  if (!change?.after) return [];
  const isOpen = (path: string): boolean =>
    path.split(".").some((_, at, steps) => isUnknown(dig(change?.after, ...steps.slice(0, at + 1))));
  return referencesOf(definition.fields, change?.before ?? {})
    .filter(({ to, path }) => to !== REFERS_TO.template && to !== REFERS_TO.launchConfiguration && isOpen(path))
    .map(({ to, key }) => ({
      ...cannotKnow(`The ${to.noun} of ${name} is known only after apply.`),
      origin: "plan",
      attributeKey: key,
    }));
}

/** A node group launches through groups that EKS makes, which are judged in its place. */
function groupsBehind({ resource, lookups }: Comparison): Unknown[] {
  const absence = resource.live?.groups?.length ? lookups.absence(groups) : GONE;
  return absence.status === "unread" ? [{ ...unknown(absence), launchers: [resource] }] : [];
}

/** A template's older versions are judged through what launches from them. */
function unlistedUsers({ estate, resource, lookups }: Comparison): Unknown[] {
  const judged = (): ResourceType[] => LAUNCHER_TYPES.filter(({ type }) => estate.judges(type));
  const unread =
    resource.definition.launchSettings && estate.once(unlistedUsers, lookups, () => unreadLaunchers(lookups, judged()));
  return unread && estate.inputs.group === undefined
    ? [saidOf(unknown(unread), { unreported: "It is listed once for the region." })]
    : [];
}

function checkResource(comparison: Comparison): Results {
  const { estate, resource, lookups } = comparison;
  const { presence, stored, definition, workspace, awsId } = resource;
  if (stored?.deposed) return notApplicable();
  // Looked up again, so that the collector learns of it.
  if (estate.world.isRecording && awsId && presence.status !== "out-of-reach") {
    const found = findItem(definition, lookups, awsId, stored?.attributes);
    if (found.status === "found") definition.describe(found.item, lookups);
  }

  if (presence.status !== "unread")
    return passedUnless([
      ...(workspace ? unreadParts(comparison) : []),
      ...hiddenInPlan(comparison),
      ...knownAfterApply(comparison),
      ...groupsBehind(comparison),
      ...touchesOn(estate, resource).unread.map(
        (why): Unknown => ({ ...unknown(why), origin: "plan", attributeKey: "launch" }),
      ),
      ...unlistedUsers(comparison),
    ]);
  const result = {
    ...couldNotRead(resource, presence, titleOf(resource)),
    launchers: [resource],
    concernsPlan: bearsOnPlan(resource) || (isLauncher(resource) && nounsHarmedIn(estate, resource.region).size > 0),
  };
  const isKept = !workspace || speaksFor(workspace.state, resource.type);
  return isKept ? result : { ...result, gap: STORED_STATES, action: undefined };
}

function checkState(estate: Estate, workspace: Workspace): Results {
  const { state, isUnread } = workspace;
  const isShort = RESOURCE_TYPES.some(({ type }) => estate.judges(type) && !speaksFor(state, type));
  const lacking = isShort && !isUnread ? [unknown({ gap: STORED_STATES, reason: whyNotKept(state) })] : [];
  return passedUnless([...lacking, ...beyondReach(estate, workspace)]);
}

/** The types of which every resource must be known: to call the account whole, or to say who uses a template. */
function typesToList(estate: Estate, region: string): ResourceType[] {
  const hasSources = estate
    .inScope()
    .some((resource) => resource.region === region && resource.definition.launchSettings);
  if (estate.inputs.scope === "account") return RESOURCE_TYPES.filter(({ isNeverUnmanaged }) => !isNeverUnmanaged);
  return hasSources || nounsHarmedIn(estate, region).size > 0 ? LAUNCHER_TYPES : [];
}

function unlistedTypes(estate: Estate, aws: Lookups): Unknown[] {
  const { region } = aws;
  return typesToList(estate, region).flatMap((definition) => {
    const { type, noun, listing } = definition;
    const unread = estate.judges(type) && !definition.isReadByParent && unreadOf(definition, aws);
    if (!unread) return [];
    const target = {
      type: "listing",
      key: `${region}/listing/${listing.kind}`,
      address: `any ${noun}`,
      name: listing.noun,
      region,
    };
    const concernsPlan = LAUNCHER_TYPES.includes(definition) && nounsHarmedIn(estate, region).size > 0;
    return { ...unknown(unread), target, concernsPlan };
  });
}

function unlistedGroup(aws: Lookups, name: string): Unknown[] {
  const { region } = aws;
  // The name may be that of a fleet or node group, which are listed on demand.
  for (const definition of LAUNCHER_TYPES) unreadOf(definition, aws);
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

/** A region that was not read can hold a group of the same name, and that may be the one that is meant. */
function unsearchedRegions({ askedAbout, inputs: { inventory } }: Estate, regions: Lookups[], name: string): Unknown[] {
  // An address or a fleet's id stands for one thing only.
  const isUnique = listingToFind(name) !== groups || askedAbout.some(({ stored }) => stored?.address === name);
  if (isUnique && askedAbout.length > 0) return [];
  const placeOf = (region: string, address: string): Target => ({
    type: "listing",
    key: `${region}/listing/namesakes`,
    address,
    name: address,
    region,
  });
  const elsewhere = regions.filter(({ region }) => !askedAbout.some((asked) => asked.region === region));
  const unlisted = elsewhere.flatMap((aws) => {
    const absence = aws.absence(listingToFind(name));
    if (absence.status === "gone" || askedAbout.length === 0) return [];
    return { ...unknown(absence), target: placeOf(aws.region, `any ${name} in ${aws.region}`) };
  });
  if (!inventory.whyNotAllRegions) return unlisted;
  const reason = `${inventory.whyNotAllRegions} Name the group's region with --region.`;
  const target = placeOf(GLOBAL, `any ${name} in another region`);
  return [...unlisted, { ...unknown({ gap: "ec2:DescribeRegions", reason }), target }];
}

export const notRead: Rule = {
  name: "not-read",
  verdict: "unknown",
  severity: "low",
  meaning: "A listing that the check needs is absent, cut short or refused.",
  title: "It can be read",
  reads: LISTINGS,
  check: checkResource,
  checkState,
  checkAccount(estate) {
    const { inventory, group } = estate.inputs;
    const regions = inventory.regions.map((region) => estate.world.in(region));
    if (group === undefined) return passedUnless(regions.flatMap((aws) => unlistedTypes(estate, aws)));
    const unfound = estate.askedAbout.length > 0 ? [] : regions.flatMap((aws) => unlistedGroup(aws, group));
    return passedUnless([...unfound, ...unsearchedRegions(estate, regions, group)]);
  },
};
