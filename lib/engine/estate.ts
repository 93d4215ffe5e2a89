import { groupBy, remembered, unique } from "@/lib/base/collections";
import type { Keyer } from "@/lib/base/digests";
import { parentIn } from "@/lib/catalog/listing";
import type { ResourceType } from "@/lib/catalog/resource-type";
import { resourceKeyOf } from "@/lib/catalog/resource-type";
import { RESOURCE_TYPES, typeNamed } from "@/lib/catalog/types";
import type { Inventory } from "@/lib/model/aws/inventory";
import type { State, StateResource, Workspace } from "@/lib/model/terraform/inputs";
import { Clock } from "./clock";
import { Future } from "./future";
import { LaunchGraph } from "./launch/graph";
import { launchersNamed } from "./launch/named";
import type { Trace } from "./memory/tracer";
import { FACTS, Tracer } from "./memory/tracer";
import type { Resource, Target } from "./resource";
import { listedIn, resourcesOf } from "./resources";
import type { Rule } from "./rule";
import type { Siblings } from "./siblings";
import { siblingsIn } from "./siblings";
import type { LookedUp } from "./world";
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
  keyer?: Keyer;
  /** Give each finding the changes to the code that would end it. */
  withRemedies?: boolean;
  /** Note what is read for each resource, for a `Memory`. */
  isTraced?: boolean;
}

/** All that the rules can see: the inputs, joined and indexed. Each way in tells the tracer what was read. */
export class Estate {
  readonly inputs: Omit<Inputs, "workspaces" | "producers" | "now">;
  readonly tracer: Tracer;
  readonly world: World;
  /** Those that are joined. The first release's always are, since launches lead through them. */
  readonly types: ResourceType[];
  /** What it took to list all that AWS has, and to find what the states name. */
  readonly lookups: { listing: LookedUp[]; joining: LookedUp[] };
  readonly siblings: Siblings;
  /** Not for rules: reading it leaves no trace. */
  readonly everySibling: Map<string, StateResource[]>;
  /** Present when there is a plan. */
  readonly future?: Future;
  readonly graph: LaunchGraph;
  readonly plannedGraph?: LaunchGraph;
  /** It stands at the time when AWS was as the inventory says. */
  readonly clock: Clock;
  /** The groups and fleets that `inputs.group` names. */
  readonly askedAbout: Resource[];
  private readonly joined: Resource[];
  private readonly byKey: Map<string, Resource[]>;
  private readonly results = new Map<unknown, Map<unknown, [[unknown, LookedUp[]], Trace]>>();

  constructor(
    private readonly given: Inputs,
    readonly rules: readonly Rule[],
  ) {
    const { inventory, workspaces, group, now, isTraced = false } = given;
    this.inputs = given;
    this.tracer = new Tracer(isTraced);
    this.clock = new Clock(inventory.takenAt ? Date.parse(inventory.takenAt) : now.getTime(), this.tracer);
    this.world = new World(inventory, this.tracer);
    this.types = RESOURCE_TYPES.filter(({ type, isAddedLater }) => !isAddedLater || this.judges(type));
    const [listed, listing] = this.world.recording(() => listedIn(this.world, this.types));
    const [resources, joining] = this.world.recording(() => resourcesOf(this.world, workspaces, this.types, listed));
    this.joined = resources;
    this.lookups = { listing, joining };
    this.byKey = groupBy(this.resources, (resource) => resource.key);
    this.everySibling = siblingsIn(workspaces.flatMap(({ state }) => state.resources));
    this.siblings = {
      get: (id) => {
        this.tracer.current?.facts.push(FACTS.siblings(id));
        return this.everySibling.get(id);
      },
    };
    this.askedAbout = group === undefined ? [] : launchersNamed(this.resources, group);
    this.graph = new LaunchGraph(this, "now");
    const plans = unique(workspaces.map(({ plan }) => plan));
    if (plans.length === 0 || group !== undefined) return;
    this.future = new Future(plans);
    this.plannedGraph = new LaunchGraph(this, "planned");
  }

  get resources(): Resource[] {
    this.tracer.current?.facts.push(FACTS.everyResource());
    return this.joined;
  }

  /** Each once, though several states may claim it. */
  get keys(): string[] {
    this.tracer.current?.facts.push(FACTS.everyResource());
    return [...this.byKey.keys()];
  }

  get workspaces(): Workspace[] {
    this.tracer.current?.facts.push(FACTS.everyState());
    return this.given.workspaces;
  }

  get producers(): NonNullable<Inputs["producers"]> {
    this.tracer.current?.facts.push(FACTS.everyState());
    return this.given.producers ?? [];
  }

  claimsOn(key: string): Resource[] {
    this.tracer.current?.facts.push(FACTS.resource(key));
    return this.byKey.get(key) ?? [];
  }

  /** Works something out once for each `key`. Whoever asks later has looked up the same things. */
  once<Result>(what: unknown, key: unknown, work: () => Result): Result {
    const results = remembered(this.results, what, () => new Map());
    const [[result, lookups], trace] =
      results.get(key) ?? remembered(results, key, () => this.tracer.tracing(() => this.world.recording(work)));
    this.tracer.replay(trace);
    this.world.replay(lookups);
    return result as Result;
  }

  /** Of several claims on one key, the one that speaks for it. */
  resourceAt(key: string): Resource | undefined {
    const claims = this.claimsOn(key);
    if (claims.length < 2) return claims[0];
    return (
      claims.find((claim) => claim.change && !claim.stored?.deposed) ??
      claims.find((claim) => !claim.stored?.deposed) ??
      claims[0]
    );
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
}
