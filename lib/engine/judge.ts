// Runs rules, each where it applies, and fills the table.

import { remembered } from "@/lib/base/collections";
import type { ResourceType } from "@/lib/catalog/resource-type";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { comparisonOf } from "./comparison";
import type { Estate } from "./estate";
import { lowerWhatIsNotEarned } from "./launch/earned";
import type { Resource, Target } from "./resource";
import { targetOfState } from "./resource";
import type { Results } from "./results";
import { listOfResults, notApplicable } from "./results";
import type { Rule } from "./rule";
import { heldBack } from "./rules/unknown/state-unsettled";
import { Table } from "./table";

const NOTHING_TO_CHECK = notApplicable();

function fill(table: Table, estate: Estate, rules: Rule[], resources: Resource[]): void {
  function add(rule: Rule, subject: Target, results: Results): void {
    if (results === NOTHING_TO_CHECK) return;
    if (Array.isArray(results)) {
      for (const result of results) add(rule, subject, result);
      return;
    }
    // With no reason to give, that is what the absence of a row says.
    if (results.outcome === "not-applicable" && !results.reason && !results.attributeKey) return;
    const held = results.outcome === "failed" ? heldBack(estate, results.rule ?? rule, results) : undefined;
    table.add({ rule, subject, result: held ?? results });
  }
  /** What is said of a resource belongs with that resource's rows. */
  function addEach(rule: Rule, whole: Target, results: Results): void {
    for (const result of listOfResults(results)) add(rule, result.target ?? whole, result);
  }

  const byType = new Map<ResourceType, Rule[]>();
  for (const resource of resources) {
    const { definition } = resource;
    const applying = remembered(byType, definition, () =>
      rules.filter(({ check, appliesTo }) => check && (appliesTo?.includes(definition) ?? true)),
    );
    if (applying.length === 0) continue;
    const comparison = comparisonOf(estate, resource);
    for (const rule of applying) if (rule.check) add(rule, resource, rule.check(comparison, table));
  }

  const workspaces = estate.inputs.group === undefined ? estate.inputs.workspaces : [];
  for (const rule of rules) {
    for (const workspace of workspaces)
      if (rule.checkState) addEach(rule, targetOfState(workspace), rule.checkState(estate, workspace, table));
    if (rule.checkAccount) addEach(rule, THE_ACCOUNT, rule.checkAccount(estate));
  }
}

const THE_ACCOUNT: Target = { type: "account", key: "account", address: "account", name: "account", region: GLOBAL };

export function tableOf(estate: Estate, rules: readonly Rule[], resources: Resource[]): Table {
  const table = new Table();
  fill(
    table,
    estate,
    rules.filter(({ readsResults }) => !readsResults),
    resources,
  );
  lowerWhatIsNotEarned(estate, table);
  fill(
    table,
    estate,
    rules.filter(({ readsResults }) => readsResults),
    resources,
  );
  return table;
}
