import { once } from "node:events";
import type { MessagePort } from "node:worker_threads";
import type { Access } from "@/lib/aws/access";
import { keyerFor, shortDigest } from "@/lib/base/digests";
import type { Attributes } from "@/lib/base/values";
import { RELEASE } from "@/lib/engine/release";
import type { Inventory } from "@/lib/model/aws/inventory";
import { STORED } from "@/lib/model/installation/documents";
import type { AccountInputs, Known, LastScan, Scanned, StoredSnapshot } from "@/lib/model/installation/records";
import { prepareSnapshot } from "@/lib/watch/snapshot-format";
import { readLive } from "./check";
import { beginEvaluation } from "./evaluate";
import { workspacesOf } from "./stored-states";

/** What a scan sends through its port: how far it has come, or that it wants what is `Known` of the account. */
export type ScanMessage = number | "known";

export interface ScanRequest {
  inputs: AccountInputs;
  access: Access;
  regions: string[];
  /** Template versions of the last snapshot, by listing. */
  remembered: StoredSnapshot["items"];
  /** Absent when anything else has changed since. */
  last?: LastScan;
  port: MessagePort;
}

/** A state's version and a plan's id stand for their contents. */
function digestOfInputs({ scope, types, sources, producers }: AccountInputs): string {
  const states = sources.map(({ data: _data, plan, ...source }) => [source, plan?.id]);
  return shortDigest([RELEASE, scope, types, states, producers]);
}

function prepare(inputs: AccountInputs, inventory: Inventory): [Omit<Scanned, "mayHaveUnclaimed">, Inventory] {
  const { snapshot, stored } = prepareSnapshot(inventory, keyerFor(inputs.digestKey), new Date());
  const { header, regions, deniedRegions, versions } = snapshot;
  const digest = shortDigest([
    digestOfInputs(inputs),
    header,
    regions,
    deniedRegions,
    versions.map((each) => each.digest),
  ]);
  return [{ snapshot, digest, demanded: JSON.stringify(inventory.demanded ?? []) }, stored];
}

/** It is fetched only now, since a scan that finds nothing changed has no use for it. */
async function askForKnown(port: MessagePort): Promise<Known | undefined> {
  port.postMessage("known" satisfies ScanMessage);
  const [known] = await once(port, "message");
  return known;
}

/** Reads an account. What to ask for on demand is worked out again only if a change has a bearing on that. */
export async function scan({
  inputs,
  access,
  regions,
  remembered: versions,
  last,
  port,
}: ScanRequest): Promise<Scanned> {
  const workspaces = workspacesOf(inputs);
  let scanned: Scanned | undefined;

  /** Nothing if more must be read. */
  async function concluded(read: Inventory, { digest, needs }: LastScan): Promise<Scanned | undefined> {
    const [prepared, stored] = prepare(inputs, read);
    if (prepared.digest === digest) return { ...prepared, mayHaveUnclaimed: false };
    const known = await askForKnown(port);
    if (!known) return undefined;
    const begun = beginEvaluation({ ...inputs, ...known }, stored, workspaces);
    if (begun.needs !== needs) return undefined;
    const evaluation = begun.finish();
    const rows = [
      ...evaluation.opened,
      ...evaluation.continued.filter(({ hasReturned }) => hasReturned).map(({ row }) => row),
    ];
    return { ...prepared, evaluation, mayHaveUnclaimed: rows.some(({ verdict }) => verdict === "unmanaged") };
  }

  const inventory = await readLive({
    access,
    regions,
    workspaces,
    expectedAccount: inputs.account,
    // Readiness covers every group and fleet, in a state or not.
    scope: "account",
    types: inputs.types,
    remembered: (kind, region): Attributes[] =>
      JSON.parse(versions.find(({ listing }) => listing === `${kind} ${region}`)?.data ?? "[]"),
    asBefore: last && {
      demanded: STORED.demanded(last.demanded),
      async isRightFor(read) {
        scanned = await concluded(read, last);
        return scanned !== undefined;
      },
    },
    onProgress: (done, total) => port.postMessage(done / total),
  });
  return scanned ?? { ...prepare(inputs, inventory)[0], mayHaveUnclaimed: true };
}
