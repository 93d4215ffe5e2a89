import { groupBy, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import type { LaunchOption, LaunchSettings } from "@/lib/catalog/launch-settings";
import { awsAttributesOf } from "../comparison";
import type { Estate } from "../estate";
import { acts, makesNew } from "../future";
import { afterOf } from "../plan/after";
import { plannedAttributesOf } from "../plan/planned";
import type { Resource, Target } from "../resource";
import { groupKeysBehind, isRunning } from "../resource";
import type { Launch, LaunchGraph, Settings, Source, When } from "./graph";
import { findSource } from "./sources";

function heldBy(target: Target, settings: LaunchSettings, into: Settings = {}): Settings {
  for (const name of Object.keys(settings) as (keyof LaunchSettings)[]) {
    const setting = settings[name];
    if (setting)
      (into as Record<string, unknown>)[name] = { target, value: setting.value, path: setting.path, key: setting.key };
  }
  return into;
}

/** Each override of a group starts from the same. */
const settingsOf = (source: Source): LaunchSettings =>
  (source.settings ??= source.resource.definition.launchSettings?.(source.attributes) ?? {});

function effectiveSettings(launcher: Target, option: LaunchOption, source: Source | undefined): Settings {
  const inherited = source ? heldBy(source.resource, settingsOf(source)) : {};
  const { launchingRoles } = inherited;
  const settings = heldBy(launcher, option.settings, inherited);
  if (option.settings.requirements) settings.instanceType = undefined;
  if (option.settings.instanceType) settings.requirements = undefined;
  // A launch configuration with a spot price is launched by EC2, whatever the group's own role is.
  settings.launchingRoles = launchingRoles ?? settings.launchingRoles;
  return settings;
}

function attributesAt(estate: Estate, when: When, resource: Resource): Attributes | undefined {
  const { definition, change } = resource;
  const running = isRunning(resource) ? awsAttributesOf(estate, resource) : undefined;
  const attributes = when === "planned" ? plannedAttributesOf(estate, resource) : running;
  if (!attributes || (when === "planned" && makesNew(change))) return attributes;
  // What launches only once needs its image, its key pair and the like no longer.
  return definition.neededAfterLaunch?.(attributes) ?? attributes;
}

/** Nodes launch from EKS's own copy of the template. The one that a node group names counts when EKS copies it anew. */
function launchesThroughGroups(estate: Estate, when: When, launcher: Resource): boolean {
  const behind = groupKeysBehind(launcher).map((key) => estate.resourceAt(key));
  if (!behind.some((group) => group && isRunning(group))) return false;
  const { change } = launcher;
  if (when === "now" || !acts(change)) return true;
  return (
    !makesNew(change) &&
    JSON.stringify(change?.before?.launch_template) === JSON.stringify(afterOf(change)?.launch_template)
  );
}

function launchesAt(estate: Estate, when: When, launcher: Resource): Launch[] {
  const { definition, presence, stored } = launcher;
  if (!definition.launchOptions || launchesThroughGroups(estate, when, launcher)) return [];
  const attributes = attributesAt(estate, when, launcher);
  // Without its listing, its state still shows which template it uses.
  const unlisted = !attributes && presence.status === "unread" && !acts(launcher.change) ? presence : undefined;
  const presumed = unlisted && stored && (definition.neededAfterLaunch?.(stored.attributes) ?? stored.attributes);
  const written = attributes ?? presumed;

  return (written ? definition.launchOptions(written) : []).map((option) => {
    const found = option.source && findSource(estate, when, launcher, option.source);
    const source = found?.status === "found" ? found.source : undefined;
    return {
      launcher,
      option,
      source,
      sourceKey: found?.key,
      isIncomplete: unlisted !== undefined || (found !== undefined && !source),
      unread: found?.status === "unread" ? found : unlisted,
      settings: effectiveSettings(launcher, option, source),
    };
  });
}

const NO_LAUNCHES: Launch[] = [];

/** It holds every launcher, in a state or not. */
export function buildGraph(estate: Estate, when: When): LaunchGraph {
  const launches = estate.distinct().flatMap((resource) => launchesAt(estate, when, resource));
  const byLauncher = groupBy(launches, ({ launcher }) => launcher.key);
  const bySource = groupBy(launches, ({ sourceKey }) => sourceKey);
  return {
    when,
    attributesOf: (resource) => attributesAt(estate, when, resource),
    launchesOf: ({ key }) => byLauncher.get(key) ?? NO_LAUNCHES,
    launchesFrom: ({ key }) => bySource.get(key) ?? NO_LAUNCHES,
    usersOf: ({ key }) => unique(bySource.get(key)?.map(({ launcher }) => launcher) ?? []),
  };
}

/** With the state's settings for a template or launch configuration that was not read. */
export function asStated(estate: Estate, launch: Launch): Launch {
  const resource = launch.source ? undefined : estate.resourceAt(launch.sourceKey ?? "");
  if (!resource?.stored) return launch;
  const { attributes } = resource.stored;
  const source = estate.once(asStated, resource, (): Source => ({ resource, attributes }));
  return { ...launch, source, settings: effectiveSettings(launch.launcher, launch.option, source) };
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
