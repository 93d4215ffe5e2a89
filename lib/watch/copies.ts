import { groupBy } from "@/lib/base/collections";
import { isFleetType } from "@/lib/catalog/types";
import type { State, Workspace } from "@/lib/model/terraform/inputs";

/** Copies of a state share their lineage, but so do states that were split from one. Only copies share resources too. */
export function isCopyOf(
  state: Pick<State, "lineage" | "resources">,
  other: Pick<State, "lineage" | "resources">,
): boolean {
  if (!state.lineage || state.lineage !== other.lineage) return false;
  const held = new Set(other.resources.map(({ address, id }) => `${address} ${id}`));
  return state.resources.some(({ type, address, id }) => isFleetType(type) && held.has(`${address} ${id}`));
}

/** Each copy that does not count, with the one that does: the newest, else the one with a plan, else one that could be fetched. */
export function copiesAmong(workspaces: Workspace[]): Map<Workspace, Workspace> {
  const bestFirst = (a: Workspace, b: Workspace): number =>
    (b.state.serial ?? 0) - (a.state.serial ?? 0) ||
    Number(!a.plan) - Number(!b.plan) ||
    Number(!b.unsettled) - Number(!a.unsettled);
  const copies = new Map<Workspace, Workspace>();
  for (const [lineage, related] of groupBy(workspaces, ({ state }) => state.lineage)) {
    const counted: Workspace[] = [];
    for (const workspace of lineage ? related.sort(bestFirst) : []) {
      const original = counted.find(({ state }) => isCopyOf(workspace.state, state));
      if (original) copies.set(workspace, original);
      else counted.push(workspace);
    }
  }
  return copies;
}
