// The work that would stall pages. A server runs each of these in a worker thread.
import type { MessagePort } from "node:worker_threads";
import type { Access } from "@/lib/aws/access";
import { readSaved, type SavedFile } from "@/lib/aws/saved";
import { keyDigests, keyerFor, sha256 } from "@/lib/base/digests";
import type { Attributes } from "@/lib/base/values";
import { SCHEMAS } from "@/lib/catalog/schemas";
import type { Inventory } from "@/lib/model/aws/inventory";
import { STORED } from "@/lib/model/installation/documents";
import type { AccountInputs, PreparedSnapshot, PreparedState, StoredSnapshot } from "@/lib/model/installation/records";
import { readPlan } from "@/lib/terraform";
import { prepareSnapshot, withOtherRegions } from "@/lib/watch/snapshot-format";
import { readLive } from "./check";
import { compareSnapshots, diagnose, evaluate } from "./evaluate";
import { proofOfState } from "./plan-proof";
import { readPushed } from "./pushed";
import { prepareState, workspacesOf } from "./stored-states";
import { stateIn } from "./workspaces";

type Keyed<T> = T & { digestKey: string };
type Upload = Keyed<{ name: string; bytes: Uint8Array }>;

export interface ScanRequest {
  inputs: AccountInputs;
  access: Access;
  regions: string[];
  /** Template versions of the last snapshot, by listing. */
  remembered: StoredSnapshot["items"];
  port?: Pick<MessagePort, "postMessage">;
}

export const TASKS = {
  readState: ({ digestKey, ...file }: Upload): PreparedState => prepareState(stateIn(file), keyerFor(digestKey)),

  readPlan({ name, bytes, digestKey, state }: Upload & { state: string }): {
    data: string;
    fileDigest: string;
    proof: ReturnType<typeof proofOfState>;
  } {
    const stored = STORED.state(state);
    const { plan, priorState } = readPlan(name, bytes, SCHEMAS, stored);
    const keyer = keyerFor(digestKey);
    return {
      data: JSON.stringify(keyDigests(plan, keyer)),
      fileDigest: keyer(sha256(bytes)),
      proof: proofOfState(plan, priorState, bytes, stored),
    };
  },

  readPushed({ bytes, digestKey }: Upload): { state: PreparedState; plan?: { name: string; data: string } } {
    const { state, plan } = readPushed(bytes);
    const keyer = keyerFor(digestKey);
    return {
      state: prepareState(state, keyer),
      plan: plan && { name: plan.name, data: JSON.stringify(keyDigests(plan, keyer)) },
    };
  },

  readSaved({
    files,
    region,
    previous,
    digestKey,
  }: Keyed<{ files: SavedFile[]; region?: string; previous?: StoredSnapshot }>): {
    snapshot: PreparedSnapshot;
    skipped: string[];
  } {
    const { inventory, skipped } = readSaved(files, region);
    return {
      snapshot: prepareSnapshot(
        previous ? withOtherRegions(inventory, previous) : inventory,
        keyerFor(digestKey),
        new Date(),
      ),
      skipped,
    };
  },

  async scan({ inputs, access, regions, remembered, port }: ScanRequest): Promise<PreparedSnapshot> {
    const inventory = await readLive({
      access,
      regions,
      workspaces: workspacesOf(inputs),
      expectedAccount: inputs.account,
      // Readiness covers every group and fleet, in a state or not.
      scope: "account",
      types: inputs.types,
      remembered: (kind, region): Attributes[] =>
        JSON.parse(remembered.find(({ listing }) => listing === `${kind} ${region}`)?.data ?? "[]"),
      onProgress: (done, total) => port?.postMessage(done / total),
    });
    return prepareSnapshot(inventory, keyerFor(inputs.digestKey), new Date());
  },

  async diagnose({
    inputs,
    access,
    regions,
    group,
  }: Omit<ScanRequest, "remembered"> & { group: string }): Promise<ReturnType<typeof diagnose>> {
    const inventory: Inventory = await readLive({
      access,
      regions,
      group,
      scope: "state",
      workspaces: workspacesOf(inputs),
      expectedAccount: inputs.account,
    });
    return diagnose(inputs, inventory, group);
  },

  evaluate,
  compare: ({
    inputs,
    from,
    to,
  }: {
    inputs: AccountInputs;
    from: StoredSnapshot;
    to: StoredSnapshot;
  }): ReturnType<typeof compareSnapshots> => compareSnapshots(inputs, from, to),
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<N extends TaskName> = Parameters<(typeof TASKS)[N]>[0];
export type RunTask = <N extends TaskName>(
  name: N,
  input: TaskInput<N>,
) => Promise<Awaited<ReturnType<(typeof TASKS)[N]>>>;

export const runHere: RunTask = async (name, input) => (await TASKS[name](input as never)) as never;
