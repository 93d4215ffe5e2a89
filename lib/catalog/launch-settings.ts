// What decides how an instance is launched, in one form for templates, launch configurations, groups and fleets.
import { remembered } from "@/lib/base/collections";
import type { Attributes, Json } from "@/lib/base/values";
import { blocksOf, follow, isBlank, isEmpty, textsOf } from "@/lib/base/values";
import type { Reference } from "./references";
import { withoutPositions } from "./references";

/** A value, and where it is written. `value` is absent when it is set, but sensitive or known only after apply. */
export interface Setting<Value> {
  value?: Value;
  /** Dotted with positions, and the same without them. */
  path: string;
  key: string;
}

export interface Disk {
  /** Absent for `root_block_device`, which stands for the image's root device. */
  device?: string;
  path: string;
  key: string;
  isSuppressed: boolean;
  virtualName?: string;
  /** Its EBS settings, by Terraform's names. */
  ebs?: Attributes;
}

export type Market = "on-demand" | "spot";

export interface LaunchSettings {
  image?: Setting<string>;
  /** Its controller picks an image where the template names none. */
  choosesImage?: Setting<boolean>;
  instanceType?: Setting<string>;
  /** Types are chosen by their attributes. */
  requirements?: Setting<Json>;
  securityGroups?: Setting<string[]>;
  /** Security groups that stand outside the network interfaces, though there are some. */
  groupsBesideInterface?: Setting<string[]>;
  subnets?: Setting<string[]>;
  zones?: Setting<string[]>;
  disks?: Setting<Disk[]>;
  ebsOptimized?: Setting<string>;
  httpTokens?: Setting<string>;
  httpEndpoint?: Setting<string>;
  metadataTags?: Setting<string>;
  /** The keys of the tags that the launcher, and that its template, put on instances. */
  launcherTags?: Setting<string[]>;
  templateTags?: Setting<string[]>;
  placementGroup?: Setting<string>;
  /** It launches onto Dedicated Hosts, or into a resource group of reservations. */
  ownCapacity?: Setting<string>;
  reservations?: Setting<string[]>;
  /** Set by a launcher that overrules its template about reservations. */
  reservationPreference?: Setting<string>;
  markets?: Setting<Market[]>;
  targetGroups?: Setting<string[]>;
  classicBalancers?: Setting<string[]>;
  /** Instances that fail a balancer's health check are replaced. */
  replacesUnhealthy?: Setting<boolean>;
  /** In instances. Absent where capacity is weighted. */
  maxSize?: Setting<number>;
  /** The ARNs or names of the roles that use a disk's key: first the one that must, then any that may take part. */
  launchingRoles?: Setting<string[]>;
}

/** One way in which a group or fleet can launch: what it launches from, and what it sets itself. */
export interface LaunchOption {
  source?: Reference;
  /** The launch specification or override that it stands for. */
  path?: string;
  settings: LaunchSettings;
}

/** The catalog's paths are few, and every resource of a type asks for the same ones. */
const paths = new Map<string, { steps: string[]; key: string }>();
const parsed = (path: string): { steps: string[]; key: string } =>
  remembered(paths, path, () => ({ steps: path.split("."), key: withoutPositions(path) }));

export const settingAt = <Value>(path: string, value: Value | undefined): Setting<Value> => ({
  value,
  path,
  key: parsed(path).key,
});

export const valueAt = (attributes: Attributes, path: string): Json | undefined =>
  follow(attributes, parsed(path).steps);

export function textAt(attributes: Attributes, path: string): Setting<string> | undefined {
  const value = valueAt(attributes, path);
  return isBlank(value) ? undefined : settingAt(path, typeof value === "object" ? undefined : String(value));
}

/** A list, or one text that joins its members with commas. */
export function textsAt(attributes: Attributes, path: string): Setting<string[]> | undefined {
  const value = valueAt(attributes, path);
  if (isEmpty(value)) return undefined;
  const members = Array.isArray(value) ? value : [value ?? null];
  if (!members.every((member) => typeof member === "string")) return settingAt<string[]>(path, undefined);
  const parts = textsOf(members).join(",").split(",");
  return settingAt(
    path,
    parts.map((part) => part.trim()),
  );
}

export const blockAt = (attributes: Attributes, path: string): Setting<Json> | undefined =>
  blocksOf(valueAt(attributes, path)).length > 0 ? settingAt(path, valueAt(attributes, path)) : undefined;
