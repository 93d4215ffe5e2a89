import type { CollectRequest } from "@/lib/aws/collect";
import { groupBy, pick, sole, unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { canHarm, dependencyChangesIn } from "@/lib/catalog/dependencies/changes";
import { estateOf, reconcile } from "@/lib/engine";
import { demandsOf, tableAndDemands } from "@/lib/engine/demands";
import type { Estate, Inputs } from "@/lib/engine/estate";
import { foresightOf } from "@/lib/engine/foresight";
import { RULES } from "@/lib/engine/rules";
import type { Table } from "@/lib/engine/table";
import { vitalsOf } from "@/lib/engine/views/readiness";
import type { World } from "@/lib/engine/world";
import { regionsIn, wantedIn } from "@/lib/inputs/wanted";
import type { Demanded, Inventory } from "@/lib/model/aws/inventory";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { countByVerdict, type Finding } from "@/lib/model/findings/finding";
import { accepts, describeRule, hides, type IgnoreRule, isExpired } from "@/lib/model/findings/ignore";
import { type ReportHead, type StateUsed, statusOf } from "@/lib/model/findings/report";
import type { State, Workspace } from "@/lib/model/terraform/inputs";

/** What is being asked, which decides what is read on demand. */
export type Asking = Pick<Inputs, "workspaces" | "scope" | "group" | "types" | "isAlone" | "withRemedies">;
export type LiveRequest = Omit<CollectRequest, "wanted" | "demands" | "foresee" | "isAskedAbout"> &
  Asking & {
    /** Sees each round's estate. The last is that of all that was read. */
    onEstate?(estate: Estate): void;
    /** What to ask for beside what the checks need. */
    moreDemands?(world: World): Demanded[];
  };

/** Before AWS is read, a name may be any group that starts with it, or that a state has at such an address. */
function mayBeAskedAbout({ workspaces, group }: Asking): (name: string) => boolean {
  if (group === undefined) return () => false;
  const begins = (text: string): boolean => text.toLowerCase().startsWith(group.toLowerCase());
  const byAddress = new Set(
    workspaces.flatMap(({ state }) => state.resources.filter(({ address }) => begins(address)).map(({ id }) => id)),
  );
  return (name) => begins(name) || byAddress.has(name);
}

type Regions = Pick<Inventory, "regions" | "whyNotAllRegions" | "otherRegions"> & Pick<CollectRequest, "connection">;

/**
 * Without regions of its own, a request takes those of the states and of what their plans can harm, else the SDK's
 * default. A group is looked for in all, and so is what launches with a profile or role that a plan changes.
 */
async function regionsToRead(live: LiveRequest): Promise<Regions> {
  const { access, regions: asked, workspaces, group, isAlone } = live;
  const harmed = isAlone
    ? dependencyChangesIn(workspaces)
        .filter(canHarm)
        .map(({ region }) => region)
    : [];
  const named =
    asked.length > 0 ? asked : unique([...regionsIn(workspaces), ...harmed]).filter((region) => region !== GLOBAL);
  const { defaultRegion } = await import("@/lib/aws/access");
  const known = named.length > 0 ? named : unique([await defaultRegion(access.profile)]);
  if (!harmed.includes(GLOBAL) && (group === undefined || asked.length > 0)) return { regions: known };

  const { connect } = await import("@/lib/aws/collect");
  const { regionsToStartIn, withEnabledRegions } = await import("@/lib/aws/regions");
  const connection = live.connection ?? (await connect(access, regionsToStartIn(known)));
  const { regions, whyNotAll } = await withEnabledRegions(connection, known);
  if (asked.length === 0) return { connection, regions, whyNotAllRegions: whyNotAll };
  return {
    connection,
    regions: asked,
    whyNotAllRegions: whyNotAll,
    otherRegions: regions.filter((region) => !asked.includes(region)),
  };
}

async function read(
  live: LiveRequest,
  demandsIn: (estate: Estate) => Demanded[],
  isAwaited: boolean,
): Promise<Inventory> {
  const { workspaces, scope, group, types, withRemedies, isAlone, onEstate, moreDemands, ...request } = live;
  const [{ collect }, { regions, connection = live.connection, ...unread }] = await Promise.all([
    import("@/lib/aws/collect"),
    regionsToRead(live),
  ]);
  const question = { workspaces, scope, group, types, withRemedies, isAlone };
  const estateIn = (inventory: Inventory): Estate =>
    estateOf({ ...question, inventory: { ...inventory, ...unread }, now: new Date() });
  const inventory = await collect({
    ...request,
    connection,
    regions,
    wanted: (region) => wantedIn(workspaces, region),
    isAskedAbout: mayBeAskedAbout(question),
    foresee: isAwaited && group === undefined ? (nothing) => foresightOf(estateIn(nothing)) : undefined,
    demands(inventory) {
      const estate = estateIn(inventory);
      onEstate?.(estate);
      return [...demandsIn(estate), ...(moreDemands?.(estate.world) ?? [])];
    },
  });
  return { ...inventory, ...unread };
}

export const readLive = (live: LiveRequest): Promise<Inventory> => read(live, demandsOf, false);

/** The checks, as they were made on an inventory. */
export interface Judged {
  estate: Estate;
  table: Table;
}

/** For a person who waits. It asks early for what the states name, and keeps the checks that found nothing more to ask. */
export async function readAndJudge(live: LiveRequest): Promise<{ inventory: Inventory; judged?: Judged }> {
  let last: Judged | undefined;
  function demandsIn(estate: Estate): Demanded[] {
    const { table, demands } = tableAndDemands(estate, RULES);
    last = { estate, table };
    return demands;
  }
  const inventory = await read(live, demandsIn, true);
  return { inventory, judged: last?.estate.inputs.inventory.listings === inventory.listings ? last : undefined };
}

/** Saved listings that name no region are taken to be the states' own. */
export function regionHint(asked: string[], workspaces: Workspace[]): string | undefined {
  if (asked.length > 1)
    throw new InputError("Saved AWS CLI output is of one region. Give --region once, or not at all.");
  return asked[0] ?? sole(regionsIn(workspaces));
}

export const stateUsed = ({ name, format, serial, lineage }: Pick<State, keyof StateUsed>): StateUsed => ({
  name,
  format,
  serial,
  lineage,
});

function scopeInWords({ group, scope, workspaces }: Inputs): string {
  if (group) return `the group ${group}, with its scaling and its launch chain`;
  if (scope === "account") return "everything listed in the account";
  const besides = dependencyChangesIn(workspaces).some(canHarm)
    ? ", and every group and fleet that the plan can touch"
    : "";
  return `the states' resources and what they refer to${besides}`;
}

const BEYOND_DIAGNOSIS =
  "Not checked: what a plan would break, spot capacity unless a launch has failed on it, whether an alarm's threshold suits the load, programs that set the capacity, organization policies, and what an instance does after it boots.";

/** One comparison, as a report. */
export function check(
  inputs: Inputs,
  rules: IgnoreRule[],
  notes: string[],
  judged?: Judged,
): { head: ReportHead; findings: Finding[] } {
  const { now } = inputs;
  const estate = judged?.estate ?? estateOf(inputs);
  const { findings: all, gaps, notChecked: notMade, plans, checked, unclaimed } = reconcile(estate, judged?.table);
  const { account, regions, deniedRegions, origin, takenAt } = inputs.inventory;
  const active = rules.filter((rule) => !isExpired(rule, now));
  const hidden = groupBy(all, (finding) => active.find((rule) => hides(rule, finding)));
  const accepted = groupBy(notMade, (entry) => active.find((rule) => accepts(rule, entry, account)));
  const [findings, notChecked] = [hidden.get(undefined) ?? [], accepted.get(undefined) ?? []];
  const counts = countByVerdict(findings);
  const head: ReportHead = {
    version: 1,
    generatedAt: now.toISOString(),
    scope: scopeInWords(inputs),
    status: statusOf(counts, checked, notChecked),
    counts,
    checked,
    unclaimed,
    accounts: [
      {
        account,
        regions,
        deniedRegions,
        origin,
        takenAt,
        scope: inputs.scope,
        types: inputs.types,
        states: inputs.workspaces.map(({ state }) => stateUsed(state)),
      },
    ],
    notRead: gaps.map((gap) => ({ ...gap, account })),
    notChecked,
    vitals:
      inputs.group === undefined
        ? undefined
        : unique(estate.askedAbout.map(({ key }) => estate.resourceAt(key))).map((resource) =>
            vitalsOf(estate, resource),
          ),
    ignored: active
      .filter((rule) => hidden.has(rule) || accepted.has(rule))
      .map((rule) => ({
        match: describeRule(rule),
        ...pick(rule, "reason", "expires"),
        count: hidden.get(rule)?.length ?? 0,
        accepted: accepted.get(rule)?.length,
      })),
    plans,
    notes: [
      ...notes,

      ...rules
        .filter((rule) => isExpired(rule, now))
        .map((rule) => `The ignore rule for ${describeRule(rule)} expired on ${rule.expires?.slice(0, 10)}.`),
      ...(inputs.group ? [BEYOND_DIAGNOSIS] : []),
    ],
  };
  return { head, findings };
}
