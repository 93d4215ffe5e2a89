import type { JudgedType } from "../terraform";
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

export const linksBelow = (chain: ChainLink | undefined): ChainLink[] =>
  chain?.links.flatMap((link) => [link, ...linksBelow(link)]) ?? [];

/** One resource as the dashboard shows it. */
export interface ResourceView {
  key: string;
  type: JudgedType;
  name: string;
  awsId?: string;
  arn?: string;
  region: string;
  address?: string;
  state?: string;
  /** The other controller that owns it. */
  owner?: string;
  status: Verdict | "in-sync" | "unclaimed" | "other-owner";
  planned: boolean;
  tags: Record<string, string>;
  /** What it, or the chain below it, refers to. */
  uses: string[];
  usedBy: { key: string; name: string }[];
  rows: ComparedRow[];
  disks: { title: string; rows: DiskRow[] }[];
  chain?: ChainLink;
}

export interface SnapshotChange {
  key: string;
  type: JudgedType;
  name: string;
  region: string;
  change: "added" | "removed" | "changed" | "not-read";
  fields: { key: string; from: string; to: string }[];
}
