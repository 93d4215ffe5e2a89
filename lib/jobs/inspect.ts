// Questions that are answered at once, and store nothing.

import { InputError } from "@/lib/base/errors";
import type { Finding } from "@/lib/model/findings/finding";
import type { ReportHead } from "@/lib/model/findings/report";
import type { SnapshotChange } from "@/lib/model/findings/views";
import { accessOf, requireAccount } from "@/lib/store/accounts/accounts";
import { accountInputs } from "@/lib/store/findings/evaluation-inputs";
import { loadSnapshot } from "@/lib/store/snapshots/snapshots";
import type { Services } from "./services";

export type Diagnosis = ReportHead & { findings: Finding[] };

export async function compareSnapshots(
  { store, run }: Services,
  id: string,
  from: number,
  to: number,
): Promise<SnapshotChange[]> {
  const inputs = await accountInputs(store, await requireAccount(store.db, id));
  return run("compare", { inputs, from: await loadSnapshot(store, id, from), to: await loadSnapshot(store, id, to) });
}

export async function diagnoseGroup(
  { store, run }: Services,
  id: string,
  group: string,
  region: string | undefined,
): Promise<Diagnosis> {
  const account = await requireAccount(store.db, id);
  if (account.mode !== "live")
    throw new InputError(`${account.name} is not connected to AWS, so its groups cannot be read live.`);
  if (region && !account.regions.includes(region))
    throw new InputError(`${region} is not one of the regions of ${account.name}.`);
  const { head, findings } = await run("diagnose", {
    inputs: await accountInputs(store, account),
    access: accessOf(store, account),
    regions: region ? [region] : account.regions,
    group,
  });
  return { ...head, findings };
}
