// Joins the states, the plans and AWS's listings into resources.

import { sole } from "@/lib/base/collections";
import { textOf } from "@/lib/base/values";
import type { Live, ResourceType } from "@/lib/catalog/resource-type";
import { idInListing, resourceKeyOf } from "@/lib/catalog/resource-type";
import { RESOURCE_TYPES, typeNamed } from "@/lib/catalog/types";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { Gone, Unread } from "@/lib/model/aws/lookups";
import { GONE } from "@/lib/model/aws/lookups";
import { joinKey } from "@/lib/model/terraform/addresses";
import type { Place, PlannedChange, StateResource, Workspace } from "@/lib/model/terraform/inputs";
import type { Presence, Resource } from "./resource";
import { targetAt } from "./resource";
import type { World } from "./world";

type Listed = { definition: ResourceType; region: string; live: Live };

const FOUND: Presence = { status: "found" };
const presenceOf = (live: Live): Presence => (live.ended ? GONE : (live.unread ?? FOUND));
const slotOf = (address: string, deposed: string | undefined): string => `${joinKey(address)} ${deposed ?? ""}`;

const regionsOf = (world: World, { listing }: ResourceType, region?: string): string[] =>
  listing.isGlobal ? [GLOBAL] : world.regionsFor(region);

/** By resource key. */
export function listedIn(world: World): Map<string, Listed> {
  const listed = new Map<string, Listed>();
  for (const definition of RESOURCE_TYPES)
    for (const region of regionsOf(world, definition))
      for (const item of world.in(region).all(definition.listing)) {
        const live = definition.describe(item, world.in(region));
        listed.set(resourceKeyOf(definition, region, live.id), { definition, region, live });
      }
  return listed;
}

export const absenceOf = (world: World, definition: ResourceType, region: string, id: string): Gone | Unread =>
  world.in(region).absence(definition.listing, idInListing(definition, id));

function outOfReach(world: World, definition: ResourceType, { account, region }: Place): Presence | undefined {
  const read = world.inventory.account;
  if (account && read && account !== read)
    return { status: "out-of-reach", reason: `It belongs to account ${account}, and account ${read} was read.` };
  if (regionsOf(world, definition, region).length === 0)
    return { status: "out-of-reach", reason: `It is in ${region}, which was not read.` };
  return undefined;
}

interface Joining {
  world: World;
  listed: Map<string, Listed>;
  workspace: Workspace;
}

function storedResource(
  { world, listed, workspace }: Joining,
  definition: ResourceType,
  stored: StateResource,
  change?: PlannedChange,
): Resource {
  const unreachable = outOfReach(world, definition, stored);
  const regions = unreachable ? [] : regionsOf(world, definition, stored.region);
  const found = regions.map((each) => listed.get(resourceKeyOf(definition, each, stored.id))).find(Boolean);
  const region = found?.region ?? regions[0] ?? stored.region ?? "";
  const absences = found ? [] : regions.map((each) => absenceOf(world, definition, each, stored.id));
  const unlisted = absences.find(({ status }) => status === "unread") ?? GONE;
  return {
    definition,
    type: definition.type,
    key: resourceKeyOf(definition, region, unreachable ? `${stored.account ?? ""}:${stored.id}` : stored.id),
    address: stored.address,
    name: found?.live.name ?? textOf(stored.attributes.name) ?? stored.id,
    region,
    awsId: stored.id,
    workspace,
    stored,
    change,
    live: found?.live,
    presence: unreachable ?? (found ? presenceOf(found.live) : unlisted),
  };
}

function plannedResource(joining: Joining, definition: ResourceType, change: PlannedChange, home: Place): Resource {
  const { world, workspace } = joining;
  const { address, type } = change;
  const place = { account: change.account ?? home.account, region: change.region ?? home.region };
  const id = textOf(change.before?.id);
  // An import, or a plan made from another version of the state: the plan's own "before" says which object is meant.
  if (id)
    return {
      ...storedResource(joining, definition, { address, type, id, attributes: {}, ...place }, change),
      stored: undefined,
    };
  const regions = regionsOf(world, definition, place.region);
  const unsure: Presence | undefined =
    regions.length > 1
      ? { status: "out-of-reach", reason: "The plan does not say which region it is in. Check one region at a time." }
      : undefined;
  return {
    ...targetAt(workspace, address, regions[0] ?? place.region ?? ""),
    definition,
    name: textOf(change.after?.name) ?? address,
    change,
    presence: outOfReach(world, definition, place) ?? unsure ?? { status: "planned" },
  };
}

function resourcesIn(joining: Joining): Resource[] {
  const { state, plan } = joining.workspace;
  const changes = plan?.changes ?? [];
  const unclaimed = new Set(changes);
  // A plan in JSON carries a state in which a move has happened already, so either address can be the state's.
  const bySlot = new Map([
    ...changes
      .filter((change) => change.previousAddress)
      .map((change) => [slotOf(change.address, change.deposed), change] as const),
    ...changes.map((change) => [slotOf(change.previousAddress ?? change.address, change.deposed), change] as const),
  ]);
  const resources: Resource[] = [];
  for (const stored of state.resources) {
    const definition = typeNamed(stored.type);
    if (!definition) continue;
    const change = plan && bySlot.get(slotOf(stored.address, stored.deposed));
    resources.push(
      storedResource(joining, definition, stored, change && unclaimed.delete(change) ? change : undefined),
    );
  }
  const places = unclaimed.size > 0 ? state.resources : [];
  const home = {
    account: sole(places.map(({ account }) => account)),
    region: sole(places.map(({ region }) => region)),
  };
  for (const change of unclaimed) {
    const definition = typeNamed(change.type);
    if (definition) resources.push(plannedResource(joining, definition, change, home));
  }
  return resources;
}

/** Every judged resource of the states and plans, then what AWS has besides. */
export function resourcesOf(world: World, workspaces: Workspace[]): Resource[] {
  const listed = listedIn(world);
  const resources = workspaces.flatMap((workspace) => resourcesIn({ world, listed, workspace }));
  for (const { key } of resources) listed.delete(key);
  for (const [key, { definition, region, live }] of listed)
    if (!live.ended)
      resources.push({
        definition,
        type: definition.type,
        key,
        address: live.id,
        name: live.name,
        region,
        awsId: live.id,
        live,
        presence: presenceOf(live),
      });
  return resources;
}
