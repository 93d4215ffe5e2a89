// One account's part in a preview. It is the gate of the command line, on a snapshot.

import type { Access } from "@/lib/aws/access";
import { connect } from "@/lib/aws/collect";
import { regionsToStartIn, withEnabledRegions } from "@/lib/aws/regions";
import { groupBy, pick, unique } from "@/lib/base/collections";
import { keyerFor } from "@/lib/base/digests";
import { sealedIn } from "@/lib/base/sealing";
import { estateOf, judge, reconcile } from "@/lib/engine";
import type { Estate, Inputs } from "@/lib/engine/estate";
import { maskOf, secretsOfPlans } from "@/lib/engine/masking";
import { stopsIn } from "@/lib/engine/plan/stops";
import { isLauncher } from "@/lib/engine/resource";
import type { Proposed } from "@/lib/inputs/proposed";
import type { Inventory } from "@/lib/model/aws/inventory";
import type { Finding, NotChecked } from "@/lib/model/findings/finding";
import type { AccountPreview, Relation } from "@/lib/model/installation/previews";
import type { AccountInputs, StoredSnapshot } from "@/lib/model/installation/records";
import { reworded } from "@/lib/watch/previews/wording";
import { inventoryOf, unsealedSnapshot } from "@/lib/watch/snapshot-format";
import { stateUsed } from "./check";
import { lacksPlannedAnswers, lacksPlannedImages } from "./evaluate";
import { readLive } from "./read-live";
import { concealedReading } from "./secrets";

export interface PreviewRequest {
  /** The account's share in the plan. */
  share: Proposed;
  isHome: boolean;
  snapshot: StoredSnapshot;
  regionsLeftOut: Pick<Inventory, "whyNotAllRegions" | "otherRegions">;
  foreignAliases: Inputs["foreignAliases"];
  digestKey: string;
}

function relationOf(estate: Estate, { resourceKey = "", state }: Pick<NotChecked, "resourceKey" | "state">): Relation {
  const resource = estate.resourceAt(resourceKey);
  if (resource) return resource.workspace ? "state" : "other";
  return state === undefined ? "account" : "plan";
}

/** The values that the account's own states mark sensitive, and those that the plan does. */
function maskFor(estate: Estate, { snapshot, digestKey }: PreviewRequest): (text: string) => string {
  const stored = [...snapshot.items, ...snapshot.blobs].flatMap(({ data }) => sealedIn(data, digestKey));
  return maskOf(unique([...stored, ...secretsOfPlans(estate)]));
}

/** `lacksAnswers`: the plan names something that no scan had reason to look up, such as a new image. */
export function previewAccount(request: PreviewRequest): AccountPreview & { lacksAnswers: boolean } {
  const { share, isHome, snapshot, regionsLeftOut, foreignAliases, digestKey } = request;
  const inventory = { ...inventoryOf(unsealedSnapshot(snapshot, digestKey)), ...regionsLeftOut };
  const inputs: Inputs = {
    inventory,
    workspaces: [share],
    scope: "state",
    now: new Date(),
    keyer: keyerFor(digestKey),
    isPreview: true,
    foreignAliases,
  };
  const estate = estateOf(inputs);
  const table = judge(estate);
  const { findings, notChecked, plans, checked } = reconcile(estate, table);
  const stops = stopsIn(estate, table);
  const plan = isHome ? plans[0] : undefined;
  const mask = maskFor(estate, request);

  const keys = new Set([...findings.map(({ resourceKey }) => resourceKey), ...stops.flatMap(({ fleets }) => fleets)]);
  const names = new Set([
    ...findings.flatMap(({ affects }) => affects),
    ...(plan?.changes.flatMap(({ followers }) => followers) ?? []),
    ...table.rows
      .flatMap(({ result }) => (result.outcome === "passed" ? [] : (result.launchers ?? [])))
      .map(({ name }) => name),
  ]);
  const fleets = estate.distinct().filter((each) => isLauncher(each) && (keys.has(each.key) || names.has(each.name)));
  const withoutDigests = ({ digests: _digests, ...finding }: Finding): Finding => finding;
  const isUnsure = findings.some(({ verdict }) => verdict === "unknown") || notChecked.length > 0;
  return {
    read: {
      account: snapshot.account,
      ...pick(snapshot, "regions", "origin", "takenAt"),
      scope: "state",
      states: isHome ? [stateUsed(share.state)] : [],
    },
    checked,
    findings: findings.map((each) => ({ ...reworded(withoutDigests(each), mask), relation: relationOf(estate, each) })),
    notChecked: notChecked.map((each) => ({ ...each, reason: mask(each.reason), relation: relationOf(estate, each) })),
    plan,
    changed: plan?.changes.map(({ resourceKey }) => ({ resourceKey, relation: "state" })) ?? [],
    fleets: fleets.map((each) => ({
      ...pick(each, "key", "type", "name", "region"),
      relation: each.workspace ? "state" : "other",
    })),
    stops,
    lacksAnswers: isUnsure && (lacksPlannedImages(inputs) || lacksPlannedAnswers(estateOf(inputs))),
  };
}

export interface PreviewReading {
  share: Proposed;
  inputs: AccountInputs;
  access: Access;
  regions: string[];
}

/** Reads AWS for this plan. It comes in the form of a snapshot, with the same values concealed, and is not stored. */
export async function readForPreview({ share, inputs, access, regions }: PreviewReading): Promise<StoredSnapshot> {
  const { account } = inputs;
  const inventory = await readLive({ access, regions, workspaces: [share], scope: "state", expectedAccount: account });
  const { snapshot } = concealedReading(inputs, inventory);
  const items = [...groupBy(snapshot.versions, ({ listing }) => listing)].map(([listing, versions]) => ({
    listing,
    data: `[${versions.map(({ data }) => data).join()}]`,
  }));
  return {
    ...pick(snapshot, "takenAt", "origin", "regions", "header", "blobs"),
    account,
    seq: 0,
    isPast: false,
    items,
  };
}

export const enabledRegions = async ({
  access,
  regions,
}: Pick<PreviewReading, "access" | "regions">): ReturnType<typeof withEnabledRegions> =>
  withEnabledRegions(await connect(access, regionsToStartIn(regions)), regions);
