import type { MessagePort } from "node:worker_threads";
import type { Access } from "@/lib/aws/access";
import { remembered } from "@/lib/base/collections";
import { keyerFor, shortDigest } from "@/lib/base/digests";
import type { Attributes } from "@/lib/base/values";
import { estateOf } from "@/lib/engine";
import { digestOfDemands } from "@/lib/engine/launch/demands";
import { isUnclaimed } from "@/lib/engine/owners";
import { RELEASE } from "@/lib/engine/release";
import type { Inventory } from "@/lib/model/aws/inventory";
import { STORED } from "@/lib/model/installation/documents";
import type { AccountInputs, LastScan, Scanned, StoredSnapshot } from "@/lib/model/installation/records";
import { asStored, prepareSnapshot } from "@/lib/watch/snapshot-format";
import { readLive } from "./check";
import { memoryOf } from "./memos";
import { inputsOf, workspacesOf } from "./stored-states";

export interface ScanRequest {
  inputs: AccountInputs;
  access: Access;
  regions: string[];
  /** Template versions of the last snapshot, by listing. */
  remembered: StoredSnapshot["items"];
  /** Absent when anything else has changed since. */
  last?: LastScan;
  port?: Pick<MessagePort, "postMessage">;
}

/** A state's version and a plan's id stand for their contents. */
function digestOfInputs({ scope, types, sources, producers }: AccountInputs): string {
  const states = sources.map(({ data: _data, plan, ...source }) => [source, plan?.id]);
  return shortDigest([RELEASE, scope, types, states, producers]);
}

function prepare(inputs: AccountInputs, inventory: Inventory): Omit<Scanned, "mayHaveUnclaimed"> {
  const snapshot = prepareSnapshot(inventory, keyerFor(inputs.digestKey), new Date());
  const { header, regions, deniedRegions, versions } = snapshot;
  const items = versions.map(({ digest }) => digest).sort();
  return {
    snapshot,
    digest: shortDigest([digestOfInputs(inputs), header, regions, deniedRegions, items]),
    demanded: JSON.stringify(inventory.demanded ?? []),
  };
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
  const readings = new Map<Inventory, ReturnType<typeof prepare>>();
  const prepared = (read: Inventory): ReturnType<typeof prepare> =>
    remembered(readings, read, () => prepare(inputs, read));
  let mayHaveUnclaimed = true;

  function needsTheSame(read: Inventory, { digest, needs, memos }: LastScan): boolean {
    mayHaveUnclaimed = false;
    if (prepared(read).digest === digest) return true;
    const estate = estateOf({
      ...inputsOf(inputs, asStored(read, keyerFor(inputs.digestKey)), workspaces),
      isTraced: true,
    });
    mayHaveUnclaimed = inputs.scope === "account" && estate.resources.some((resource) => isUnclaimed(estate, resource));
    const isSame = digestOfDemands(estate, memoryOf(estate, memos)) === needs;
    mayHaveUnclaimed ||= !isSame;
    return isSame;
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
    asBefore: last && { demanded: STORED.demanded(last.demanded), isRightFor: (read) => needsTheSame(read, last) },
    onProgress: (done, total) => port?.postMessage(done / total),
  });
  return { ...prepared(inventory), mayHaveUnclaimed };
}
