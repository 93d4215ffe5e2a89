import type { Reconciliation } from "@/lib/model/finding";
import type { ResourceView, SnapshotChange } from "@/lib/model/views";
import { ENGINE_VERSION, type Inputs, reconcileContext } from "@/lib/reconcile";
import { contextOf } from "@/lib/reconcile/context";
import { viewsOf } from "@/lib/reconcile/views";
import { changesBetween } from "@/lib/reconcile/views/changes";

export { ENGINE_VERSION, type Inputs };

/** The findings that `check` would give, and every resource as the dashboard shows it. */
export function evaluate(inputs: Inputs): Reconciliation & { views: ResourceView[] } {
  const context = contextOf(inputs);
  const result = reconcileContext(context);
  return { ...result, views: viewsOf(context, result.findings) };
}

export const compareSnapshots = (from: Inputs, to: Inputs): SnapshotChange[] =>
  changesBetween(contextOf(from), contextOf(to));
