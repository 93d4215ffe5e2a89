import { unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { isLaunchRule, launchesPass } from "@/lib/engine/launch/launch-rule";
import type { NotChecked, Reconciliation } from "@/lib/model/findings/finding";
import { comparisonOf } from "./comparison";
import type { Inputs } from "./estate";
import { Estate } from "./estate";
import type { Reported } from "./findings";
import { findingsOf } from "./findings";
import { listingToFind, namesNear } from "./launch/named";
import { maskOf, secretsOf } from "./masking";
import type { Memory } from "./memory/memory";
import { isUnclaimed } from "./owners";
import { planVerdictOf } from "./plan/verdict";
import type { Resource } from "./resource";
import type { Outcome, Rule } from "./rule";
import { isProblem } from "./rule";
import { RULES } from "./rules";
import { heldBack } from "./rules/unknown/state-unsettled";

const RESOURCE_RULES = RULES.filter(({ check }) => check);
const BESIDES_LAUNCH_RULES = RESOURCE_RULES.filter((rule) => !isLaunchRule(rule));

export const estateOf = (inputs: Inputs): Estate => new Estate(inputs, RULES);

/** Collects what the rules say, with what each looked up to say it. */
class Results {
  readonly reported: Reported[] = [];
  readonly notChecked = new Map<string, NotChecked>();
  /** Of any kind, reported or not. */
  outcomes = 0;

  constructor(private readonly estate: Estate) {}

  run(rule: Rule, check: () => Outcome[] | undefined): void {
    const outcomes = check();
    if (!outcomes?.length) return;
    this.outcomes += outcomes.length;
    // Few find a problem, so only those are run again to record what they rest on.
    const lookups = outcomes.some(isProblem) ? this.estate.world.recording(check)[1] : [];
    const restsOn = unique(lookups.map(({ listing, isRead }) => (isRead ? listing.kind : undefined))).sort();
    for (const outcome of outcomes) {
      if (isProblem(outcome)) {
        const problem = heldBack(this.estate, outcome.rule ?? rule, outcome) ?? outcome;
        this.reported.push({ rule: problem.rule ?? rule, problem, restsOn });
      } else if ("notChecked" in outcome) {
        const { target, notChecked } = outcome;
        const key = `${target.key} ${rule.name} ${notChecked.action}`;
        if (this.notChecked.has(key)) continue;
        const reason = maskOf(secretsOf(this.estate, target.key))(notChecked.reason);
        this.notChecked.set(key, { resource: target.address, check: rule.name, ...notChecked, reason });
      }
    }
  }
}

/** While the groups are not all listed, one that is not found is `unknown`, not a typing error. */
function requireAskedAbout({ inputs, askedAbout, resources, world }: Estate): void {
  const { group, inventory } = inputs;
  if (group === undefined || askedAbout.length > 0) return;
  if (inventory.regions.some((region) => world.in(region).absence(listingToFind(group)).status === "unread")) return;
  const near = namesNear(resources, group);
  const where = inventory.regions.join(", ") || "these listings";
  throw new InputError(
    `There is no Auto Scaling group named ${group} in ${where}.${near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : ""}`,
  );
}

/** States, plans and an inventory in; findings out. No I/O and no clock. */
export function reconcile(estate: Estate, memory?: Memory): Reconciliation {
  const { inputs } = estate;
  requireAskedAbout(estate);
  const results = new Results(estate);
  const resources = estate.resources.filter((resource) => estate.isInScope(resource));
  const workspaces = inputs.group === undefined ? estate.workspaces : [];
  function judge(resource: Resource): void {
    if (!estate.isInScope(resource)) return;
    const before = results.outcomes;
    const comparison = comparisonOf(estate, resource);

    for (const rule of launchesPass(comparison) ? BESIDES_LAUNCH_RULES : RESOURCE_RULES)
      results.run(rule, () => rule.check?.(comparison));
    if (results.outcomes > before) memory?.forget(resource.key);
  }
  for (const resource of estate.resources) {
    if (!memory) judge(resource);
    else if (!memory.recall(resource.key)) memory.tracing(resource.key, () => judge(resource));
  }
  for (const rule of RULES) {
    for (const workspace of workspaces) results.run(rule, () => rule.checkState?.(estate, workspace));
    results.run(rule, () => rule.checkAccount?.(estate));
  }
  const reached = resources.filter(({ presence: { status } }) => status !== "unread" && status !== "out-of-reach");
  const isUnclaimedCounted = inputs.scope === "state" && inputs.group === undefined;
  return {
    findings: findingsOf(estate, results.reported),
    notChecked: [...results.notChecked.values()],
    gaps: estate.world.gaps(),
    plans: workspaces.flatMap((workspace) => (workspace.plan ? planVerdictOf(estate, workspace, workspace.plan) : [])),
    checked: new Set(reached.map(({ key }) => key)).size,
    unclaimed: isUnclaimedCounted
      ? estate.resources.filter((resource) => estate.judges(resource.type) && isUnclaimed(estate, resource)).length
      : 0,
  };
}
