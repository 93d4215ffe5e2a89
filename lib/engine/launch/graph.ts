// The launch graph: for each group and fleet, every way in which it can launch.

import type { Attributes } from "@/lib/base/values";
import type { LaunchOption, LaunchSettings, Setting } from "@/lib/catalog/launch-settings";
import type { Reference } from "@/lib/catalog/references";
import { REFERS_TO } from "@/lib/catalog/referents";
import { unreadOf } from "@/lib/catalog/resource-type";
import { LAUNCHER_TYPES } from "@/lib/catalog/types";
import type { Lookups, Unread } from "@/lib/model/aws/lookups";
import type { Resource, Target } from "../resource";

/** As AWS is, or as the plans would leave it. */
export type When = "now" | "planned";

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
  /** Set when that is because something was not read. */
  unread?: Unread;
  /** The effective values, after overrides. */
  settings: Settings;
}

/** The launch configuration, or the version of a template, that a launch takes its settings from. */
export interface Source {
  resource: Resource;
  attributes: Attributes;
  version?: number;
  /** The settings as AWS gives them. Absent for what is only planned. */
  inAws?: Attributes;
  /** Its own, once a launch has asked for them. */
  settings?: LaunchSettings;
}

export interface LaunchGraph {
  when: When;
  /** Nothing when the resource is not there then. */
  attributesOf(resource: Resource): Attributes | undefined;
  launchesOf(launcher: Pick<Target, "key">): Launch[];
  /** The launches that use a template or launch configuration. */
  launchesFrom(source: Pick<Target, "key">): Launch[];
  usersOf(source: Pick<Target, "key">): Target[];
}

/** Whether the launcher's own value takes the place of what its template names. */
export function isOverridden({ option: { settings } }: Launch, { to }: Reference): boolean {
  if (to === REFERS_TO.image) return settings.image !== undefined;
  return to === REFERS_TO.subnet && settings.subnets !== undefined;
}

/** Nothing can be said about who uses a template while the groups or fleets are not all listed. */
export const unreadLaunchers = (aws: Lookups, types = LAUNCHER_TYPES): Unread | undefined =>
  types.map((definition) => unreadOf(definition, aws)).find(Boolean);
