// What passes between the worker threads and the store. Documents stay JSON text, so that only a worker parses them.

import type { Inventory } from "../aws/inventory";
import type { Gap, PlanVerdict } from "../findings/finding";
import type { StateUsed } from "../findings/report";

export interface Blob {
  digest: string;
  data: string;
}

export interface PreparedSnapshot {
  account?: string;
  takenAt: string;
  origin: Inventory["origin"];
  regions: string[];
  deniedRegions: string[];
  whole: boolean;
  header: string;
  blobs: Blob[];
  versions: (Blob & { listing: string; itemId: string })[];
  /** Listings that were not whole. They end no span. */
  partial: string[];
}

export interface StoredSnapshot {
  account: string;
  seq: number;
  takenAt: string;
  origin: Inventory["origin"];
  regions: string[];
  header: string;
  blobs: Blob[];
  /** By listing, a JSON array of its items. */
  items: { listing: string; data: string }[];
}

export interface PreparedState extends Blob {
  format: string;
  serial?: number;
  lineage?: string;
  fleetResources: number;
  accounts: string[];
  regions: string[];
  /** Some of its fleet resources do not say which account they are in. */
  unplaced: boolean;
  readsRemote: boolean;
  outputs: string;
}

export interface StoredSource {
  id: string;
  name: string;
  location?: string;
  team?: string;
  assignedAccount?: string;
  version: number;
  lockedAt?: Date;
  error?: string;
  /** Absent when it was never read. */
  data?: string;
  /** Set when the state arrived after a live snapshot, with the version that was current then. */
  atSnapshot?: { data?: string };
  plan?: { id: string; data: string };
}

export interface AccountInputs {
  account: string;
  scope: "state" | "account";
  sources: StoredSource[];
  producers: { name: string; location?: string; outputs: string }[];
  digestKey: string;
}

export interface OpenEpisode {
  id: string;
  sourceId: string | null;
  held: boolean;
  fingerprint: string;
  valuesDigest: string;
  dataDigest: string;
  data: string;
}

export interface EvaluationRequest extends AccountInputs {
  snapshot: StoredSnapshot;
  open: OpenEpisode[];
  resourceDigests: [key: string, digest: string][];
  previous?: EvaluationDetails;
}

export interface EvaluationDetails {
  scope: "state" | "account";
  checked: number;
  unclaimed: number;
  gaps: Gap[];
  states: (StateUsed & { id: string; version: number; problem?: string })[];
  plans: (PlanVerdict & { id: string })[];
}

export interface FindingRow {
  fingerprint: string;
  verdict: string;
  severity: string;
  rule: string;
  origin: string;
  type: string;
  region: string;
  resourceKey: string;
  sourceId: string | null;
  stateName: string | null;
  tags: string[];
  search: string;
  sortKey: string;
  valuesDigest: string;
  dataDigest: string;
  data: string;
}

export interface ResourceRow {
  key: string;
  type: string;
  name: string;
  region: string;
  address: string | null;
  stateName: string | null;
  status: string;
  sortKey: string;
  tags: string[];
  search: string;
  terms: string[];
  digest: string;
  view: string;
}

export interface Transitions {
  opened: FindingRow[];
  updated: { episode: OpenEpisode; row: FindingRow }[];
  held: string[];
  resolved: string[];
  outOfScope: string[];
}

export interface EvaluationResult extends Transitions {
  engineVersion: number;
  details: EvaluationDetails;
  resources: { changed: ResourceRow[]; gone: string[] };
  planResults: { planId: string; headline: string; data: string }[];
  /** A state or plan needs something that this snapshot is too old to show. */
  wantsScan: boolean;
}
