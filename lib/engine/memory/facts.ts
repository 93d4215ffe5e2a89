// What each fact is now, as a digest. Digests add up, so that the order of AWS's answers is of no account.

import { remembered } from "@/lib/base/collections";
import { digestOf, plus } from "@/lib/base/digests";
import { listingNamed } from "@/lib/catalog/listings";
import type { Listing } from "@/lib/model/aws/inventory";
import type { Workspace } from "@/lib/model/terraform/inputs";
import type { Estate } from "../estate";
import { RELEASE } from "../release";
import type { Fact } from "./tracer";
import { FACTS } from "./tracer";

/** What any rule may read without saying so. When it changes, everything is judged again. */
function settingOf({ inputs, workspaces }: Estate): unknown {
  const { account, origin, regions, takenAt, listings } = inputs.inventory;
  const statuses = listings.map(({ kind, region, status, reason, asked }) =>
    [kind, region, status, reason, !asked].join(),
  );
  const plans = workspaces.flatMap(({ id, plan }) => (plan ? [id, plan] : []));
  return [RELEASE, inputs.scope, inputs.types, account, origin, regions, !takenAt, statuses.sort(), plans];
}

/** What a resource can read of its own state. `unsettled` only holds findings back, and those are never remembered. */
function headOf({ id, isUnread, state }: Workspace): unknown {
  const { resources: _resources, resourceCount: _count, outputs: _outputs, serial: _serial, ...head } = state;
  return [id, isUnread, head];
}

export class Facts {
  private readonly digests = new Map<Fact, number>();
  private readonly setting: number;

  constructor(estate: Estate) {
    this.setting = digestOf(settingOf(estate));
    for (const listing of estate.inputs.inventory.listings) this.addListing(listing);
    this.addStates(estate);
    this.addResources(estate);
    for (const graph of [estate.graph, estate.plannedGraph])
      for (const { keys, trace } of graph?.traces ?? []) {
        const basis = this.basisOf(trace.facts);
        for (const key of keys) this.add(FACTS.launches(key), basis);
      }
  }

  /** It changes when any of them does. */
  basisOf(facts: Iterable<Fact>): number {
    let basis = this.setting;
    for (const fact of facts) basis = plus(basis, this.digests.get(fact) ?? 0);
    return basis;
  }

  private add(fact: Fact, digest: number): void {
    this.digests.set(fact, plus(this.digests.get(fact) ?? 0, digest));
  }

  private addListing({ kind, region, items, asked = [] }: Listing): void {
    const { id: idOf, roughly } = listingNamed(kind);
    const whole = FACTS.listing(kind, region);
    for (const id of asked) this.add(FACTS.items(kind, region, id), digestOf(id));
    for (const item of items) {
      const exact = digestOf(item);
      const rough = roughly ? digestOf(roughly(item)) : exact;
      this.add(whole, exact);
      for (const value of new Set([idOf(item), ...Object.values(item)]))
        if (typeof value === "string") this.add(FACTS.items(kind, region, value), rough);
    }
  }

  private addStates({ workspaces, producers, everySibling }: Estate): void {
    const heads = workspaces.map((each) => [headOf(each), each.unsettled, each.state.outputs]);
    this.add(FACTS.everyState(), digestOf([heads, producers]));
    for (const [id, siblings] of everySibling) this.add(FACTS.siblings(id), digestOf([id, siblings]));
  }

  private addResources({ resources }: Estate): void {
    const heads = new Map<Workspace, number>();
    for (const { key, region, workspace, stored, change, live, presence } of resources) {
      const head = workspace && remembered(heads, workspace, () => digestOf(headOf(workspace)));
      const why = "reason" in presence && presence.reason;
      const digest = digestOf([key, region, head, stored, change?.address, live, presence.status, why]);
      this.add(FACTS.resource(key), digest);
      this.add(FACTS.everyResource(), digest);
    }
  }
}
