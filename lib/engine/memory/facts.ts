// What each fact is now, as a digest. Digests add up, so that the order of AWS's answers is of no account.

import { remembered } from "@/lib/base/collections";
import { digestOf, numberOf, plus } from "@/lib/base/digests";
import { listingNamed } from "@/lib/catalog/listings";
import type { Listing } from "@/lib/model/aws/inventory";
import { versionDigestOf } from "@/lib/model/aws/inventory";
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
  private readonly ofItems = new Map<unknown, number>();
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

  private addListing(listing: Listing): void {
    const { kind, region, items, digests, asked = [] } = listing;
    const { id: idOf, roughly } = listingNamed(kind);
    for (const id of asked) this.add(FACTS.items(kind, region, id), digestOf(id));
    let whole = 0;
    items.forEach((item, at) => {
      const exact = numberOf(digests?.[at] ?? versionDigestOf(listing, JSON.stringify(item)));
      const [rough, id] = [roughly ? digestOf(roughly(item)) : exact, idOf(item)];
      whole = plus(whole, exact);
      this.ofItems.set(item, exact);
      this.add(FACTS.items(kind, region, id), rough);
      for (const value of Object.values(item))
        if (typeof value === "string" && value !== id) this.add(FACTS.items(kind, region, value), rough);
    });
    this.add(FACTS.listing(kind, region), whole);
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
      const inAws = live && { ...live, item: this.ofItems.get(live.item) ?? live.item };
      const digest = digestOf([key, region, head, stored, change?.address, inAws, presence.status, why]);
      this.add(FACTS.resource(key), digest);
      this.add(FACTS.everyResource(), digest);
    }
  }
}
