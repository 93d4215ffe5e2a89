import { keyerFor } from "@/lib/base/digests";
import { plainText } from "@/lib/base/search";
import { ENGINE_VERSION, reconcileContext } from "@/lib/engine";
import { contextOf, type Inputs } from "@/lib/engine/context";
import { viewsOf } from "@/lib/engine/views";
import { changesBetween } from "@/lib/engine/views/changes";
import type { Inventory } from "@/lib/model/aws/inventory";
import type { ResourceView, SnapshotChange } from "@/lib/model/findings/views";
import type {
  AccountInputs,
  EvaluationDetails,
  EvaluationRequest,
  EvaluationResult,
  StoredSnapshot,
} from "@/lib/model/installation/records";
import { findingRows, resourceRow } from "@/lib/watch/rows";
import { blobOf, inventoryOf, withKeyedDigests } from "@/lib/watch/snapshot-format";
import { transitionsOf } from "@/lib/watch/transitions";
import { check, stateUsed } from "./check";
import { inputsOf } from "./stored-states";
import { wantedIn } from "./wanted";

export { ENGINE_VERSION };

function changedResources(
  views: ResourceView[],
  known: EvaluationRequest["resourceDigests"],
): EvaluationResult["resources"] {
  const unseen = new Map(known);
  const changed = [...new Map(views.map((view) => [plainText(view.key), view]))].flatMap(([key, view]) => {
    const blob = blobOf(JSON.stringify(view));
    const isSame = unseen.get(key) === blob.digest;
    unseen.delete(key);
    return isSame ? [] : [resourceRow(view, blob)];
  });
  return { changed, gone: [...unseen.keys()] };
}

/** A plan can name an image that no scan has asked for yet. */
const lacksPlannedImages = ({ inventory, workspaces }: Inputs): boolean =>
  workspaces.some(({ plan }) => plan) &&
  inventory.listings.some(
    ({ kind, region, asked }) =>
      kind === "images" &&
      asked &&
      wantedIn(workspaces, region).images.some((id) => /^ami-[\w-]+$/.test(id) && !asked.includes(id)),
  );

/** One account's stored inputs in; what the store must change out. The findings are those that `check` would give. */
export function evaluate(request: EvaluationRequest): EvaluationResult {
  const inputs = inputsOf(request, inventoryOf(request.snapshot));
  const context = contextOf(inputs);
  const { findings, gaps, plans, checked, unclaimed } = reconcileContext(context);
  const sources = new Map(request.sources.map((source) => [source.id, source]));
  const details: EvaluationDetails = {
    scope: request.scope,
    checked,
    unclaimed,
    gaps,
    states: inputs.workspaces.map(({ id, state, unsettled }) => ({
      ...stateUsed(state),
      id,
      version: sources.get(id)?.version ?? 0,
      problem: unsettled?.reason,
    })),
    plans: plans.map((plan) => ({ ...plan, id: sources.get(plan.workspace)?.plan?.id ?? "" })),
  };
  const rows = findingRows(findings, new Map(request.sources.map(({ name, id }) => [name, id])));
  const isNewPlan = details.plans.some(({ id }) => !request.previous?.plans.some((plan) => plan.id === id));
  return {
    ...transitionsOf(request.open, {
      findings,
      rows,
      details,
      regions: request.snapshot.regions,
      previous: request.previous,
    }),
    engineVersion: ENGINE_VERSION,
    details,
    resources: changedResources(viewsOf(context, findings), request.resourceDigests),
    planResults: details.plans.map((plan) => ({
      planId: plan.id,
      headline: plainText(plan.headline),
      data: JSON.stringify({
        verdict: plan,
        findings: findings.filter(({ origin, state }) => origin === "plan" && (state ?? plan.state) === plan.state),
      }),
    })),
    wantsScan:
      request.snapshot.origin === "live" &&
      (inputs.workspaces.some(({ unsettled }) => unsettled?.addresses) || (isNewPlan && lacksPlannedImages(inputs))),
  };
}

export const compareSnapshots = (stored: AccountInputs, from: StoredSnapshot, to: StoredSnapshot): SnapshotChange[] =>
  changesBetween(contextOf(inputsOf(stored, inventoryOf(from))), contextOf(inputsOf(stored, inventoryOf(to))));

export const diagnose = (stored: AccountInputs, inventory: Inventory, group: string): ReturnType<typeof check> =>
  check({ ...inputsOf(stored, withKeyedDigests(inventory, keyerFor(stored.digestKey))), group }, [], [], new Date());
