import { append, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import type { LaunchOption, LaunchSettings, Setting } from "@/lib/catalog/launch-settings";
import type { Reference } from "@/lib/catalog/references";
import { REFERS_TO } from "@/lib/catalog/referents";
import { findItem, unreadOf } from "@/lib/catalog/resource-type";
import { LAUNCHER_TYPES } from "@/lib/catalog/types";
import type { Lookups, Unread } from "@/lib/model/aws/lookups";
import { awsAttributesOf } from "../comparison";
import type { Estate } from "../estate";
import { makesNew } from "../future";
import type { Trace } from "../memory/tracer";
import { FACTS } from "../memory/tracer";
import { plannedAttributesOf } from "../plan/after";
import type { Resource, Target } from "../resource";
import { isRunning } from "../resource";
import type { LookedUp } from "../world";
import type { Source } from "./sources";
import { findSource } from "./sources";

export type Moment = "now" | "planned";

/** A setting, with the resource that holds it. */
export type Held<Value> = Setting<Value> & { target: Target };
export type Settings = { [Name in keyof LaunchSettings]?: NonNullable<LaunchSettings[Name]> & { target: Target } };

/** One way in which an instance can be launched. */
export interface Launch {
  launcher: Target;
  option: LaunchOption;
  /** Set even when what it names is gone. */
  sourceKey?: string;
  source?: Source;
  /** It launches from something that is gone, unread or known only after apply, so its settings are not all there. */
  isIncomplete: boolean;
  /** The effective values, after overrides. */
  settings: Settings;
}

function heldBy(target: Target, settings: LaunchSettings, into: Settings = {}): Settings {
  for (const name of Object.keys(settings) as (keyof LaunchSettings)[]) {
    const setting = settings[name];
    if (setting) (into as Record<string, unknown>)[name] = Object.assign({ target }, setting);
  }
  return into;
}

function effectiveSettings(launcher: Target, option: LaunchOption, source: Source | undefined): Settings {
  const inherited = source
    ? heldBy(source.resource, source.resource.definition.launchSettings?.(source.attributes) ?? {})
    : {};
  const { launchingRoles } = inherited;
  const settings = heldBy(launcher, option.settings, inherited);
  if (option.settings.requirements) settings.instanceType = undefined;
  if (option.settings.instanceType) settings.requirements = undefined;
  // A launch configuration with a spot price is launched by EC2, whatever the group's own role is.
  settings.launchingRoles = launchingRoles ?? settings.launchingRoles;
  return settings;
}

/** Whether the launcher's own value takes the place of what its template names. */
export function isOverridden({ option: { settings } }: Launch, { to }: Reference): boolean {
  if (to === REFERS_TO.image) return settings.image !== undefined;
  return to === REFERS_TO.subnet && settings.subnets !== undefined;
}

/** Nothing can be said about who uses a template while the groups or fleets are not all listed. */
export const unreadLaunchers = (aws: Lookups, types = LAUNCHER_TYPES): Unread | undefined =>
  types.map((definition) => unreadOf(definition, aws)).find(Boolean);

const FIRST_LAUNCHER_TYPES = LAUNCHER_TYPES.filter(({ isAddedLater }) => !isAddedLater);

/** For each group and fleet, every way in which it can launch: as AWS is now, or as the plans would leave it. */
export class LaunchGraph {
  /** What was read for each launcher, with its key and those of what it launches from. */
  readonly traces: { keys: string[]; trace: Trace }[] = [];
  private readonly byLauncher = new Map<string, Launch[]>();
  private readonly bySource = new Map<string, Launch[]>();
  private readonly lookups = new Map<Launch, LookedUp[]>();

  constructor(
    private readonly estate: Estate,
    readonly moment: Moment,
  ) {
    for (const key of estate.keys) {
      if (!estate.resourceAt(key)?.definition.launchOptions) continue;
      const [, trace] = estate.tracer.tracing(() => this.addLauncher(key));
      const sources = this.byLauncher.get(key)?.map(({ sourceKey }) => sourceKey) ?? [];
      this.traces.push({ keys: unique([key, ...sources]), trace });
    }
  }

  private addLauncher(key: string): void {
    const launcher = this.estate.resourceAt(key);
    if (!launcher?.definition.launchOptions) return;
    const attributes = this.attributesOf(launcher);
    // Without its listing, its state still shows which template it uses.
    const presumed = launcher.definition.isAddedLater && launcher.presence.status === "unread" && !launcher.change;
    const written = attributes ?? (presumed ? this.needed(launcher, launcher.stored?.attributes) : undefined);
    for (const option of written ? launcher.definition.launchOptions(written) : [])
      this.add(launcher, option, attributes === undefined);
  }

  private add(launcher: Resource, option: LaunchOption, isPresumed: boolean): void {
    const { source: reference } = option;
    const [found, lookups] = this.estate.world.recording(() => {
      const { definition, awsId, region } = launcher;
      if (definition.isAddedLater && awsId) findItem(definition, this.estate.world.in(region), awsId);
      return reference && findSource(this.estate, this.moment, launcher, reference);
    });
    const source = found?.status === "found" ? found.source : undefined;
    const launch: Launch = {
      launcher,
      option,
      source,
      sourceKey: found?.key,
      isIncomplete: isPresumed || (reference !== undefined && !source),
      settings: effectiveSettings(launcher, option, source),
    };
    this.lookups.set(launch, lookups);
    append(this.byLauncher, launcher.key, launch);
    if (launch.sourceKey) append(this.bySource, launch.sourceKey, launch);
  }

  private under(index: Map<string, Launch[]>, key: string): Launch[] {
    this.estate.tracer.current?.facts.push(FACTS.launches(key));
    return index.get(key) ?? [];
  }

  private replayed(launches: Launch[]): Launch[] {
    for (const launch of launches) this.estate.world.replay(this.lookups.get(launch) ?? []);
    return launches;
  }

  /** Nothing when the resource is not there at this moment. */
  attributesOf(resource: Resource): Attributes | undefined {
    if (this.moment === "planned") return this.needed(resource, plannedAttributesOf(this.estate, resource));
    return isRunning(resource) ? this.needed(resource, awsAttributesOf(this.estate, resource)) : undefined;
  }

  /** What launches only once needs its image, its key pair and the like no longer. */
  private needed({ definition, change }: Resource, attributes: Attributes | undefined): Attributes | undefined {
    if (!attributes || (this.moment === "planned" && makesNew(change))) return attributes;
    return definition.neededAfterLaunch?.(attributes) ?? attributes;
  }

  launchesOf({ key }: Pick<Target, "key">): Launch[] {
    return this.replayed(this.under(this.byLauncher, key));
  }

  /** The launches that use a template or launch configuration. Which there are rests on the launchers' listings. */
  launchesFrom(source: Resource): Launch[] {
    if (source.definition.launchSettings) unreadLaunchers(this.estate.world.in(source.region), FIRST_LAUNCHER_TYPES);
    return this.replayed(this.under(this.bySource, source.key));
  }

  usersOf({ key }: Pick<Target, "key">): Target[] {
    return unique(this.under(this.bySource, key).map(({ launcher }) => launcher));
  }
}

/** A template that the plan writes is judged even when nothing would launch from it yet. */
export const launchOfItsOwn = (resource: Resource, attributes: Attributes): Launch => {
  const [option, source] = [{ settings: {} }, { resource, attributes }];
  return {
    launcher: resource,
    option,
    source,
    isIncomplete: false,
    settings: effectiveSettings(resource, option, source),
  };
};
