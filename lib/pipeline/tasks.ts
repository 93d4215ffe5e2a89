// The work that would stall pages. A server runs each of these in a worker thread.
import type { MessagePort } from "node:worker_threads";
import type { Access } from "@/lib/aws/access";
import { readSaved, type SavedFile } from "@/lib/aws/saved";
import { keyDigests, keyerFor } from "@/lib/base/digests";
import { SCHEMAS } from "@/lib/catalog/types";
import type { Inventory, Items } from "@/lib/model/aws/inventory";
import type { AccountInputs, PreparedSnapshot, PreparedState, StoredSnapshot } from "@/lib/model/installation/records";
import type { State } from "@/lib/model/terraform";
import { readPlan } from "@/lib/terraform";
import { prepareSnapshot } from "@/lib/watch/snapshot-format";
import { readLive } from "./check";
import { compareSnapshots, diagnose, evaluate } from "./evaluate";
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

  readPlan({ name, bytes, digestKey, state }: Upload & { state: string }): { data: string; isForState: boolean } {
    const stored = JSON.parse(state) as State;
    const { plan, priorState } = readPlan(name, bytes, SCHEMAS, stored);
    const held = new Set(stored.resources.map(({ id }) => id));
    const planned =
      priorState?.resources.map(({ id }) => id) ??
      plan.changes.flatMap(({ before, importing, action }) =>
        action === "create" || importing ? [] : [String(before?.id)],
      );
    return {
      data: JSON.stringify(keyDigests(plan, keyerFor(digestKey))),
      isForState: planned.length === 0 || planned.some((id) => held.has(id)),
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

  readSaved({ files, region, digestKey }: Keyed<{ files: SavedFile[]; region?: string }>): {
    snapshot: PreparedSnapshot;
    skipped: string[];
  } {
    const { inventory, skipped } = readSaved(files, region);
    return { snapshot: prepareSnapshot(inventory, keyerFor(digestKey), new Date()), skipped };
  },

  async scan({ inputs, access, regions, remembered, port }: ScanRequest): Promise<PreparedSnapshot> {
    const inventory = await readLive({
      access,
      regions,
      workspaces: workspacesOf(inputs),
      expectedAccount: inputs.account,
      remembered: (region): Items["templateVersions"][] =>
        JSON.parse(remembered.find(({ listing }) => listing === `templateVersions ${region}`)?.data ?? "[]"),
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
      workspaces: [],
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
