import { listed } from "@/lib/base/words";
import type { Upkeep } from "./upkeep";
import type { Verdict } from "./verdicts";

export interface ComparedRow {
  key: string;
  state?: string;
  aws?: string;
  plan?: string;
  status: "differs" | "planned" | "respelled" | "equal" | "not-compared";
  /** Why two spellings are equal, or why the row is not compared. */
  note?: string;
}

export interface DiskRow {
  device: string;
  root: boolean;
  image?: string;
  override?: string;
  effective: string;
}

export interface ChainLink {
  noun: string;
  name: string;
  status: "ok" | "broken" | "unknown";
  note?: string;
  resourceKey?: string;
  links: ChainLink[];
}

export function linksBelow(chain: ChainLink | undefined, found: ChainLink[] = []): ChainLink[] {
  for (const link of chain?.links ?? []) {
    found.push(link);
    linksBelow(link, found);
  }
  return found;
}

export interface LaunchCheck {
  /** What must hold. */
  title: string;
  /** `warning`: it will stop a launch soon, or stops only some ways of launching. */
  status: "passed" | "failed" | "warning" | "not-made";
  notes: string[];
}

/** Something that launches need. */
export interface Need {
  noun: string;
  /** Every name by which it is known: its id first. */
  names: string[];
  /** What leads to it, such as "launch template web, version 3". */
  through?: string;
}

/** `blocked`: the next instance will not launch, or not work. `unproven`: nothing failed, but not every check was made. */
export const READINESS_STATUSES = ["blocked", "at-risk", "unproven", "ready"] as const;

export const READINESS_WORDS: Record<Readiness["status"], string> = {
  blocked: "Will not launch",
  "at-risk": "At risk",
  unproven: "Not fully checked",
  ready: "Will launch",
};
export const CHECK_WORDS: Record<LaunchCheck["status"], string> = {
  failed: "Failed",
  warning: "Warning",
  "not-made": "Not made",
  passed: "Passed",
};

/** The catalog's and the rules' names, for pages, which import neither. */
export interface Vocabulary {
  typeNouns: Record<string, string>;
  ruleMeanings: Record<string, string>;
}

/** Whether the next instance of a group or fleet will launch. */
export interface Readiness {
  status: (typeof READINESS_STATUSES)[number];
  checks: LaunchCheck[];
  needs: Need[];
  /** Why `needs` may be short, by the noun of what is lacking. `*` stands for anything. */
  doubts: { noun: string; reason: string }[];
  /** Absent when the group or fleet itself was not read. */
  upkeep?: Upkeep;
}

/** What someone on call asks first about a group or fleet. */
export interface Vitals {
  name: string;
  region: string;
  desired?: number;
  inService?: number;
  pending?: number;
  minimum?: number;
  maximum?: number;
  /** Of a group whose policies were read: what each does, and how its alarms stand. */
  policies?: string[];
  nextResize?: string;
  suspended?: string[];
  lastActivity?: string;
  launchesWith: string[];
}

/** One resource as the dashboard shows it. */
export interface ResourceView {
  key: string;
  type: string;
  consoleUrl?: string;
  readiness?: Readiness;
  /** What could not be checked about it. */
  unknowns?: string[];
  name: string;
  awsId?: string;
  arn?: string;
  region: string;
  address?: string;
  state?: string;
  /** The other controller that owns it. */
  owner?: string;
  status: Verdict | "ignored" | "in-sync" | "not-checked" | "unclaimed" | "other-owner";
  /** Of a group's policy, scheduled action or hook: the group, and what it does. */
  parent?: { key: string; name: string };
  behaviour?: string;
  /** Of a group. */
  scaling?: {
    parts: Pick<ResourceView, "key" | "type" | "name" | "status" | "behaviour">[];
    /** Its bounds and its suspended processes, in words. */
    limits?: string;
    nextResize?: string;
    notes: string[];
  };
  planned: boolean;
  tags: Record<string, string>;
  /** What it, or the chain below it, refers to. */
  uses: string[];
  usedBy: { key: string; name: string }[];
  rows: ComparedRow[];
  /** `isAttached` says that these are the disks which an instance has, not those that the next one would get. */
  disks: { title: string; rows: DiskRow[]; isAttached?: boolean }[];
  chain?: ChainLink;
}

export interface SnapshotChange {
  key: string;
  /** A Terraform type, or the noun of something that launches need. */
  type: string;
  name: string;
  region: string;
  change: "added" | "removed" | "changed" | "not-read";
  fields: { key: string; from: string; to: string }[];
}

export function vitalFacts({
  name,
  region,
  desired,
  inService,
  pending,
  minimum,
  maximum,
  policies,
  nextResize,
  suspended = [],
  lastActivity,
  launchesWith,
}: Vitals): [label: string, value: string][] {
  const counts = [
    `desired ${desired ?? "not known"}`,
    `in service ${inService ?? "not known"}`,
    `pending ${pending ?? "not known"}`,
  ];
  const factsOf = (label: string, ...values: (string | undefined)[]): [string, string][] =>
    values.flatMap((value) => (value ? [[label, value]] : []));
  return [
    ["Capacity", `${name}${region && ` (${region})`}: ${counts.join(", ")}`],
    ...factsOf("Bounds", maximum === undefined ? undefined : `minimum ${minimum ?? 0}, maximum ${maximum}`),
    ...factsOf("Policy", ...(policies?.length === 0 ? ["none"] : (policies ?? []))),
    ...factsOf("Schedule", nextResize),
    ...factsOf("Suspended", suspended.join(", ")),
    ["Last event", lastActivity ?? "no scaling activity was listed"],
    ["Next launch", listed(launchesWith, 6) || "not known"],
  ];
}
