import { groupBy, remembered } from "@/lib/base/collections";
import type { Keyer } from "@/lib/base/digests";
import { parentIn } from "@/lib/catalog/listing";
import { resourceKeyOf } from "@/lib/catalog/resource-type";
import { typeNamed } from "@/lib/catalog/types";
import type { ForeignAliases, Inventory } from "@/lib/model/aws/inventory";
import type { Lookups } from "@/lib/model/aws/lookups";
import type { Witness } from "@/lib/model/findings/finding";
import type { State, Workspace } from "@/lib/model/terraform/inputs";
import { Clock } from "./clock";
import { acts, Future } from "./future";
import type { LaunchGraph, When } from "./launch/graph";
import { launchersNamed } from "./launch/named";
import { rehearse } from "./plan/rehearsal";
import type { Resource, Target } from "./resource";
import { groupKeysBehind } from "./resource";
import { resourcesOf } from "./resources";
import type { Siblings } from "./siblings";
import { siblingsIn } from "./siblings";
import { World } from "./world";

export interface Inputs {
  inventory: Inventory;
  workspaces: Workspace[];
  /** `account` says that the states are all there. */
  scope: "state" | "account";
  /** For saved listings, which do not say when they were made. */
  now: Date;
  /** Judge only this group or fleet and its chain, and say more about why it does not launch. */
  group?: string;
  /** The Terraform types to judge. By default, all. */
  types?: string[];
  /** States of other accounts, which may produce remote-state outputs. */
  producers?: (Pick<State, "name" | "location" | "outputs"> & { isUnread?: boolean })[];
  /** On a server: the team that owns what no team's state claims, in lower case. */
  team?: string;
  keyer?: Keyer;
  /** On a server: the faults that earlier snapshots showed. */
  witnesses?: Map<string, Witness>;
  /** Give each finding the changes to the code that would end it. */
  withRemedies?: boolean;
  /** No other account or region is judged beside this one, so what a plan can break there is a gap in this answer. */
  isAlone?: boolean;
  /** A server judges the plan in the other accounts too, but only this answer covers this account's regions. */
  isPreview?: boolean;
  /** In a preview: what the aliases stand for in the accounts whose keys the plan changes. */
  foreignAliases?: ForeignAliases[];
}

const newMap = (): Map<unknown, unknown> => new Map();

/** All that the rules can see: the inputs, joined and indexed. */
export class Estate {
  readonly world: World;
  readonly resources: Resource[];
  readonly siblings: Siblings;
  /** Present when there is a plan. */
  readonly future?: Future;
  /** AWS as the plans would leave it, but for the groups, fleets and templates, which `plannedGraph` has. */
  readonly rehearsed?: ReturnType<typeof rehearse>;
  readonly graph: LaunchGraph;
  readonly plannedGraph?: LaunchGraph;
  /** It stands at the time when AWS was as the inventory says. */
  readonly clock: Clock;
  /** The groups and fleets that `inputs.group` names. */
  readonly askedAbout: Resource[];
  private readonly byKey: Map<string, Resource[]>;
  /** By the key of a group that a service runs: the resource that it runs it for. */
  private readonly served = new Map<string, Resource>();
  private readonly results = new Map<unknown, Map<unknown, unknown>>();

  constructor(
    readonly inputs: Inputs,
    buildGraph: (estate: Estate, when: When) => LaunchGraph,
  ) {
    const { inventory, workspaces, group, now } = inputs;
    this.clock = new Clock(inventory.takenAt ? Date.parse(inventory.takenAt) : now.getTime());
    this.world = new World(inventory);
    this.resources = resourcesOf(this.world, workspaces);
    this.byKey = groupBy(this.resources, (resource) => resource.key);
    this.siblings = siblingsIn(workspaces.flatMap(({ state }) => state.resources));
    this.askedAbout = group === undefined ? [] : launchersNamed(this.resources, group);
    for (const resource of this.resources) for (const key of groupKeysBehind(resource)) this.served.set(key, resource);
    this.graph = buildGraph(this, "now");

    if (!workspaces.some(({ plan }) => plan) || group !== undefined) return;
    this.future = new Future(workspaces, inventory.account);
    this.rehearsed = rehearse(this.world, this.future.changes);
    this.plannedGraph = buildGraph(this, "planned");
  }

  awsAt(when: When, region: string): Lookups {
    return ((when === "planned" && this.rehearsed?.world) || this.world).in(region);
  }

  /** Each once, though several states may claim it. */
  distinct(): Resource[] {
    return [...this.byKey.keys()].map((key) => this.resourceAt(key)).filter((resource) => resource !== undefined);
  }

  claimsOn(key: string): Resource[] {
    return this.byKey.get(key) ?? [];
  }

  /** Works something out once for each `key`. */
  once<Result>(what: unknown, key: unknown, work: () => Result): Result {
    const results = remembered(this.results, what, newMap);
    return remembered(results as Map<unknown, Result>, key, work);
  }

  /** Of several claims on one key, the one that speaks for it. */
  resourceAt(key: string): Resource | undefined {
    const claims = this.claimsOn(key);
    if (claims.length < 2) return claims[0];
    const current = claims.filter(({ stored }) => !stored?.deposed);
    const held = current.filter(({ stored }) => stored);
    return held.find(({ change }) => change) ?? held[0] ?? current[0] ?? claims[0];
  }

  /** The state that holds it, or whose plan would create it. A plan that imports it claims nothing. */
  claimantOf(key: string): Workspace | undefined {
    const resource = this.resourceAt(key);
    return resource?.stored || !resource?.awsId ? resource?.workspace : undefined;
  }

  teamOf(key: string): string | undefined {
    return this.claimantOf(key)?.team ?? this.inputs.team;
  }

  judges(type: string): boolean {
    return this.inputs.types?.includes(type) ?? true;
  }

  /** The group of a policy, a scheduled action or a hook. */
  parentOf({ definition, region, awsId }: Resource): Resource | undefined {
    const parentType = typeNamed(definition.parentType ?? "");
    return parentType && awsId ? this.resourceAt(resourceKeyOf(parentType, region, parentIn(awsId))) : undefined;
  }

  isAsked({ key, workspace }: Target): boolean {
    // What a node group launches is what the groups that EKS made for it launch.
    const served = this.served.get(key);
    if (served && this.isAsked(served)) return true;
    if (this.inputs.group !== undefined) return this.askedAbout.some((asked) => asked.key === key);
    return this.inputs.scope === "account" || workspace !== undefined;
  }

  /** What was asked about, and what that launches from today or would after the plan. */
  isInScope(resource: Resource): boolean {
    if (!this.judges(resource.type)) return false;
    if (this.isAsked(resource)) return true;
    const parent = this.inputs.group === undefined ? undefined : this.parentOf(resource);
    if (parent) return this.isAsked(parent);
    return [this.graph, this.plannedGraph].some((graph) => graph?.usersOf(resource).some((user) => this.isAsked(user)));
  }

  /**
   * Leaving a type out must not hide that a judged one cannot launch, or that a change to a judged one breaks a launch.
   * Of such a resource, only what is broken counts.
   */
  bearsOnJudged(resource: Resource): boolean {
    if (this.judges(resource.type)) return false;
    const users = [this.graph, this.plannedGraph].flatMap((graph) => graph?.usersOf(resource) ?? []);
    if (users.some((user) => this.judges(user.type) && this.isAsked(user))) return true;
    const sources = this.graph.launchesOf(resource).flatMap(({ source }) => source?.resource ?? []);
    return sources.some(({ type, change }) => this.judges(type) && acts(change));
  }

  /** What was asked about, with what can keep that from launching. */
  askedOf(): Resource[] {
    return this.inputs.types
      ? [...this.inScope(), ...this.resources.filter((each) => this.bearsOnJudged(each))]
      : this.inScope();
  }

  inScope(): Resource[] {
    return this.once(this.inScope, this, () => this.resources.filter((resource) => this.isInScope(resource)));
  }
}
