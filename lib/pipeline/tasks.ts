// The work that would stall pages. A server runs each of these in a worker thread.

import { readSaved, type SavedFile } from "@/lib/aws/saved";
import { keyDigests, keyerFor, sha256 } from "@/lib/base/digests";
import { SCHEMAS } from "@/lib/catalog/schemas";
import { whyOutdated } from "@/lib/inputs/outdated-plan";
import { proofOfState } from "@/lib/inputs/plan-proof";
import { readProposal, readProposedFile } from "@/lib/inputs/proposed";
import { readPushed } from "@/lib/inputs/pushed";
import { prepareState, workspacesOf } from "@/lib/inputs/stored-states";
import { stateIn } from "@/lib/inputs/workspaces";
import type { Inventory } from "@/lib/model/aws/inventory";
import { STORED } from "@/lib/model/installation/documents";
import type { AccountInputs, PreparedSnapshot, PreparedState, StoredSnapshot } from "@/lib/model/installation/records";
import type { Mark, StoredDocument } from "@/lib/model/installation/secrets";
import { readPlan } from "@/lib/terraform";
import { marksIn, valuesIn } from "@/lib/watch/secrets/search";
import { prepareSnapshot, unsealedSnapshot, withOtherRegions } from "@/lib/watch/snapshot-format";
import { compareSnapshots, diagnose, evaluate } from "./evaluate";
import { enabledRegions, previewAccount, readForPreview } from "./preview";
import { readLive } from "./read-live";
import type { ScanRequest } from "./scan";
import { scan } from "./scan";
import { concealedReading } from "./secrets";
import { zippedCase } from "./stored-case";
import { unusedOfSnapshots } from "./unused";

type Keyed<T> = T & { digestKey: string };
type Upload = Keyed<{ name: string; bytes: Uint8Array }>;

export const TASKS = {
  readState: ({ digestKey, ...file }: Upload): PreparedState => prepareState(stateIn(file), keyerFor(digestKey)),

  readPlan({ name, bytes, digestKey, state }: Upload & { state: string }): {
    data: string;
    fileDigest: string;
    proof: ReturnType<typeof proofOfState>;
    outdated?: string;
  } {
    const stored = STORED.state(state);
    const keyer = keyerFor(digestKey);
    const read = keyDigests(readPlan(name, bytes, SCHEMAS, stored), keyer);
    return {
      data: JSON.stringify(read.plan),
      fileDigest: keyer(sha256(bytes)),
      proof: proofOfState(read.plan, read.priorState, bytes, stored),
      outdated: whyOutdated(read, stored),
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
    inputs,
    digestKey,
  }: Keyed<{ files: SavedFile[]; region?: string; previous?: StoredSnapshot; inputs?: AccountInputs }>): {
    snapshot: PreparedSnapshot;
    skipped: string[];
    /** That of the files. */
    region?: string;
  } {
    const { inventory, skipped } = readSaved(files, region);
    const whole = previous ? withOtherRegions(inventory, unsealedSnapshot(previous, digestKey)) : inventory;
    const { snapshot } = inputs
      ? concealedReading(inputs, whole)
      : prepareSnapshot(whole, keyerFor(digestKey), new Date());
    return { snapshot, skipped, region: inventory.regions[0] };
  },

  readProposal: ({ bytes, digestKey }: Omit<Upload, "name">): ReturnType<typeof readProposal> =>
    readProposal(bytes, digestKey),
  readProposedFile: ({ digestKey, ...file }: Upload): ReturnType<typeof readProposedFile> =>
    readProposedFile(file, digestKey),
  enabledRegions,
  readForPreview,
  previewAccount,

  scan,

  async diagnose({
    inputs,
    access,
    regions,
    group,
  }: Pick<ScanRequest, "inputs" | "access" | "regions"> & { group: string }): Promise<ReturnType<typeof diagnose>> {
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

  findMarks: ({ documents }: { documents: StoredDocument[] }): Mark[] => marksIn(documents.map(({ data }) => data)),
  findValues: valuesIn,

  zippedCase,
  unused: unusedOfSnapshots,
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
