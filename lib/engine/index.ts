import { InputError } from "@/lib/base/errors";
import type { Reconciliation } from "@/lib/model/findings/finding";
import type { Inputs } from "./estate";
import { Estate } from "./estate";
import { findingsIn } from "./findings";
import { tableOf } from "./judge";
import { buildGraph } from "./launch/build-graph";
import { listingToFind, namesNear } from "./launch/named";
import { maskOf, secretsOfPlans } from "./masking";
import { notCheckedIn } from "./not-checked";
import { unclaimedIn } from "./owners";
import { bystandersOf, toJudge } from "./plan/touched";
import { planVerdictOf } from "./plan/verdict";
import type { Target } from "./resource";
import { RULES } from "./rules";
import type { CheckRow, Table } from "./table";

export const estateOf = (inputs: Inputs): Estate => new Estate(inputs, buildGraph);

/** While the groups are not all listed, one that is not found is `unknown`, not a typing error. */
function requireAskedAbout({ inputs, askedAbout, resources, world }: Estate): void {
  const { group, inventory } = inputs;
  if (group === undefined || askedAbout.length > 0 || inventory.whyNotAllRegions) return;
  if (inventory.regions.some((region) => world.in(region).absence(listingToFind(group)).status === "unread")) return;
  const near = namesNear(resources, group);
  const where = inventory.regions.join(", ") || "these listings";
  throw new InputError(
    `There is no Auto Scaling group named ${group} in ${where}.${near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : ""}`,
  );
}

/** Makes every check once. No I/O and no clock. By default it judges what was asked about. */
export const judge = (estate: Estate, resources = toJudge(estate)): Table => tableOf(estate, RULES, resources);

/** What the table says about the resources in scope. */
export function reconcile(estate: Estate, table = judge(estate)): Reconciliation {
  requireAskedAbout(estate);
  const { inputs } = estate;
  const resources = estate.inScope();
  const inScope = new Set<Target>(resources);
  const judged = new Set<Target>(estate.askedOf());
  const bystanders = new Set<Target>(bystandersOf(estate));
  function isAskedAbout({ rule, subject, result }: CheckRow): boolean {
    const isResource = "definition" in subject;
    const bearsOnPlan = result.origin === "plan" || (result.outcome === "unknown" && result.concernsPlan === true);
    if (bystanders.has(subject) || (judged.has(subject) && rule.verdict === "unknown"))
      return inScope.has(subject) || bearsOnPlan;
    return !isResource || inScope.has(subject) || (judged.has(subject) && rule.verdict === "broken");
  }
  const rows = table.open.filter(isAskedAbout);
  const workspaces = inputs.group === undefined ? inputs.workspaces : [];

  const reached = [...resources, ...bystandersOf(estate)].filter(
    ({ presence: { status } }) => status !== "unread" && status !== "out-of-reach",
  );
  const isUnclaimedCounted = inputs.scope === "state" && inputs.group === undefined;
  return {
    findings: findingsIn(estate, table, rows),
    notChecked: notCheckedIn(estate, rows),
    gaps: estate.world.gaps().map((gap) => ({ ...gap, reason: maskOf(secretsOfPlans(estate))(gap.reason) })),
    plans: workspaces.flatMap((workspace) => (workspace.plan ? planVerdictOf(estate, workspace, workspace.plan) : [])),
    checked: new Set(reached.map(({ key }) => key)).size,
    unclaimed: isUnclaimedCounted ? unclaimedIn(estate).length : 0,
  };
}
