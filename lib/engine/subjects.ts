import { textOf } from "@/lib/base/values";
import { GLOBAL } from "@/lib/model/aws/inventory";
import {
  isJudged,
  type JudgedType,
  joinKey,
  type Place,
  type PlannedChange,
  type StateResource,
  typeOfAddress,
  type Workspace,
} from "@/lib/model/terraform";
import { absenceOf, type Live, liveResources, resourceKeyOf } from "./live";
import type { Holder, Presence, Subject } from "./subject";
import type { World } from "./world";

const FOUND: Presence = { status: "found" };
const presenceOf = (live: Live): Presence => (live.ended ? { status: "gone" } : (live.unread ?? FOUND));
const slotOf = (address: string, deposed: string | undefined): string => `${joinKey(address)} ${deposed ?? ""}`;

function outOfReach(world: World, type: JudgedType, { account, region }: Place): Presence | undefined {
  const read = world.inventory.account;
  if (account && read && account !== read)
    return { status: "out-of-reach", reason: `It belongs to account ${account}, and account ${read} was read.` };
  if (type !== "aws_iam_instance_profile" && world.regionsFor(region).length === 0)
    return { status: "out-of-reach", reason: `It is in ${region}, which was not read.` };
  return undefined;
}

const regionsOf = (world: World, type: JudgedType, place: Place): string[] =>
  type === "aws_iam_instance_profile" ? [GLOBAL] : world.regionsFor(place.region);

function storedSubject(
  world: World,
  lives: Map<string, Live>,
  workspace: Workspace,
  type: JudgedType,
  stored: StateResource,
  change?: PlannedChange,
): Subject {
  const unreachable = outOfReach(world, type, stored);
  const regions = unreachable ? [] : regionsOf(world, type, stored);
  const live = regions.map((each) => lives.get(resourceKeyOf(type, each, stored.id))).find(Boolean);
  const region = live?.region ?? regions[0] ?? stored.region ?? "";
  const absences = live ? [] : regions.map((each) => absenceOf(world, type, each, stored.id));
  const presence =
    unreachable ??
    (live ? presenceOf(live) : (absences.find(({ status }) => status === "unread") ?? { status: "gone" }));
  const key = resourceKeyOf(type, region, unreachable ? `${stored.account ?? ""}:${stored.id}` : stored.id);
  return {
    type,
    key,
    address: stored.address,
    name: live?.name ?? textOf(stored.attributes.name) ?? stored.id,
    region,
    awsId: stored.id,
    workspace,
    stored,
    change,
    live,
    presence,
  };
}

/** Something that has an address and nothing in AWS, such as a remote state or what only an error names. */
export function holderAt(workspace: Workspace, address: string, region: string, type = typeOfAddress(address)): Holder {
  return { type, key: `${region}/${type}/${workspace.id}:${address}`, address, name: address, region, workspace };
}

function plannedSubject(
  world: World,
  lives: Map<string, Live>,
  workspace: Workspace,
  type: JudgedType,
  change: PlannedChange,
  home: Place,
): Subject {
  const place = { account: change.account ?? home.account, region: change.region ?? home.region };
  const id = textOf(change.before?.id);
  if (id) {
    // An import, or a plan made from another version of the state: the plan's own "before" says which object is meant.
    const { stored: _, ...subject } = storedSubject(
      world,
      lives,
      workspace,
      type,
      { address: change.address, type, id, attributes: {}, ...place },
      change,
    );
    return subject;
  }
  const regions = regionsOf(world, type, place);
  const unsure: Presence | undefined =
    regions.length > 1
      ? { status: "out-of-reach", reason: "The plan does not say which region it is in. Check one region at a time." }
      : undefined;
  const holder = holderAt(workspace, change.address, regions[0] ?? place.region ?? "");
  return {
    ...holder,
    type,
    name: textOf(change.after?.name) ?? change.address,
    change,
    presence: outOfReach(world, type, place) ?? unsure ?? { status: "planned" },
  };
}

function homeOf({ state }: Workspace): Place {
  const only = (name: keyof Place): string | undefined => {
    const values = new Set(state.resources.map((resource) => resource[name]).filter(Boolean));
    return values.size === 1 ? [...values][0] : undefined;
  };
  return { account: only("account"), region: only("region") };
}

function subjectsIn(world: World, lives: Map<string, Live>, workspace: Workspace): Subject[] {
  const changes = new Map(
    workspace.plan?.changes.map((change) => [slotOf(change.previousAddress ?? change.address, change.deposed), change]),
  );
  const subjects: Subject[] = [];
  for (const stored of workspace.state.resources) {
    if (!isJudged(stored.type)) continue;
    // A plan in JSON carries a state in which the move has happened already.
    const change =
      changes.size === 0
        ? undefined
        : (changes.get(slotOf(stored.address, stored.deposed)) ??
          [...changes.values()].find((each) => each.previousAddress && each.address === stored.address));
    if (change) changes.delete(slotOf(change.previousAddress ?? change.address, change.deposed));
    subjects.push(storedSubject(world, lives, workspace, stored.type, stored, change));
  }
  const home = changes.size > 0 ? homeOf(workspace) : {};
  for (const change of changes.values())
    if (isJudged(change.type)) subjects.push(plannedSubject(world, lives, workspace, change.type, change, home));
  return subjects;
}

/** Every judged resource of the states and plans, then what AWS has besides. */
export function subjectsOf(world: World, workspaces: Workspace[]): Subject[] {
  const lives = new Map(liveResources(world).map((live) => [resourceKeyOf(live.type, live.region, live.id), live]));
  const subjects = workspaces.flatMap((workspace) => subjectsIn(world, lives, workspace));
  for (const subject of subjects) lives.delete(subject.key);
  for (const [key, live] of lives)
    if (!live.ended)
      subjects.push({
        type: live.type,
        key,
        address: live.id,
        name: live.name,
        region: live.region,
        awsId: live.id,
        live,
        presence: presenceOf(live),
      });
  return subjects;
}
