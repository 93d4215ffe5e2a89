// Says what became of a finding that is no longer reported, by running its own rule on its own resource once more.

import { groupBy } from "@/lib/base/collections";
import { listingNamed } from "@/lib/catalog/listings";
import type { ResourceType } from "@/lib/catalog/resource-type";
import { isJudged, LAUNCHER_TYPES, typeNamed } from "@/lib/catalog/types";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { ListingKind } from "@/lib/model/aws/lookups";
import { GONE } from "@/lib/model/aws/lookups";
import type { Finding, Recheck } from "@/lib/model/findings/finding";
import { stemOf } from "@/lib/model/findings/finding";
import type { Workspace } from "@/lib/model/terraform/inputs";
import { comparisonOf } from "./comparison";
import type { Estate } from "./estate";
import { unreadLaunchers } from "./launch/graph";
import type { Resource, Target } from "./resource";
import { targetAt } from "./resource";
import { absenceOf } from "./resources";
import type { Outcome, Rule } from "./rule";
import { whyUnsettled } from "./rules/unknown/state-unsettled";

const held = (reason: string): Recheck => ({ outcome: "held", reason });
const closed = (reason: string): Recheck => ({ outcome: "closed", reason });

/** A finding of the first release does not say what it rests on, so any of that release's listings may be. */
const restsOn = (finding: Finding, { kind }: ListingKind): boolean =>
  finding.restsOn?.includes(kind) ?? listingNamed(kind).use !== "on-demand";

function outcomeOf(
  estate: Estate,
  rule: Rule,
  finding: Finding,
  target: Target,
  check: () => Outcome[] | undefined,
): Recheck | undefined {
  const [outcomes, lookups] = estate.world.recording(check);
  const lacking = lookups.find(({ listing, isRead }) => !isRead && restsOn(finding, listing));
  if (lacking) return held(`The ${lacking.listing.noun} could not be read (${lacking.listing.action}).`);
  if (!outcomes) return undefined;
  for (const outcome of outcomes) {
    if ("notChecked" in outcome) return held(outcome.notChecked.reason);
    if (outcome.target.key !== target.key) continue;
    if ("skipped" in outcome) return closed(outcome.skipped);
    const stems = [stemOf(outcome.attributeKey ?? outcome.attribute), stemOf(finding.attributeKey)];
    if (outcome.rule?.verdict === "unknown" && (stems.includes("") || stems[0] === stems[1]))
      return held("It could not be checked again.");
  }
  const unsettled = whyUnsettled(estate, rule, target, finding.origin);
  return unsettled ? held(unsettled) : { outcome: "passed" };
}

function recheckResource(estate: Estate, rule: Rule, finding: Finding, resource: Resource): Recheck {
  const { presence } = resource;
  if (presence.status === "unread" || presence.status === "out-of-reach") return held(presence.reason);
  if (!estate.isInScope(resource) || (finding.state !== undefined && !resource.workspace && rule.verdict !== "broken"))
    return (
      whoseLookupFailed(estate, finding, resource) ??
      closed(finding.state === undefined ? "It is no longer in scope." : LEFT_THE_STATE)
    );
  const unlisted = finding.verdict === "broken" && whoseLookupFailed(estate, finding, resource);
  if (unlisted) return unlisted;
  const comparison = comparisonOf(estate, resource);
  const outcome = outcomeOf(estate, rule, finding, resource, () => rule.check?.(comparison));
  const notRepaired = outcome?.outcome === "passed" && rule.whyNotRepaired?.(comparison, finding);
  if (outcome) return notRepaired ? closed(notRepaired) : outcome;
  const unsettled = whyUnsettled(estate, rule, resource, finding.origin);
  if (unsettled) return held(unsettled);
  return closed(presence.status === "gone" ? GONE_FROM_AWS : "The check no longer applies to the resource.");
}

const LEFT_THE_STATE = "The resource was taken out of its state. That repairs nothing in AWS.";
const GONE_FROM_AWS = "The resource is gone from AWS.";

/** What no state claims is in scope through the groups and fleets that use it, and those may just be unread. */
function whoseLookupFailed(estate: Estate, finding: Finding, resource: Resource): Recheck | undefined {
  const types = LAUNCHER_TYPES.filter(({ isAddedLater, listing }) => !isAddedLater || restsOn(finding, listing));
  const unread = resource.definition.launchSettings && unreadLaunchers(estate.world.in(resource.region), types);
  return unread ? held(unread.reason) : undefined;
}

/** What took the place of a resource that is gone, at the same address, is the same thing to whoever repaired it. */
function successorOf(estate: Estate, finding: Finding, workspace: Workspace | undefined): Resource | undefined {
  const byAddress = estate.once(successorOf, workspace, () =>
    groupBy(
      estate.resources.filter((each) => each.workspace === workspace && !each.stored?.deposed),
      ({ address }) => address,
    ),
  );
  return workspace && byAddress.get(finding.resource)?.[0];
}

function recheckVanished(
  estate: Estate,
  rule: Rule,
  finding: Finding,
  definition: ResourceType,
  workspace: Workspace | undefined,
): Recheck {
  const absence = finding.awsId ? absenceOf(estate.world, definition, regionOfKey(finding), finding.awsId) : GONE;
  if (absence.status === "unread") return held(absence.reason);
  if (definition.roleIn && workspace?.state.resources.some(({ address }) => address === finding.resource))
    return closed("No instance profile holds the role any more.");
  const successor = successorOf(estate, finding, workspace);
  if (successor) return { ...recheckResource(estate, rule, finding, successor), successorKey: successor.key };
  if (finding.origin === "plan") return closed("The plan no longer has this resource.");
  return closed(workspace ? "The resource is in neither the state nor AWS any more." : GONE_FROM_AWS);
}

const regionOfKey = ({ resourceKey }: Finding): string => resourceKey.split("/")[0] ?? "";

function planProblem(finding: Finding, { plan }: Workspace): Recheck | undefined {
  if (finding.origin !== "plan") return undefined;
  if (!plan) return closed("Its plan has expired or was withdrawn.");
  if (plan.errors.length > 0)
    return held("The newer plan stopped with an error, so what it leaves out proves nothing.");
  return plan.isUnproven
    ? closed("Its plan was replaced by one that does not show that it is of this state.")
    : undefined;
}

/** `workspace` is the finding's state as it is now, if it had one and that is still there. */
export function recheck(estate: Estate, finding: Finding, workspace: Workspace | undefined): Recheck {
  const rule = estate.rules.find(({ name }) => name === finding.rule);
  const region = regionOfKey(finding);
  if (!rule) return closed("Its rule no longer exists.");
  if (isJudged(finding.type) && !estate.judges(finding.type)) return closed("Its type is no longer judged.");
  if (region !== GLOBAL && !estate.inputs.inventory.regions.includes(region))
    return closed("Its region is no longer read.");
  if (finding.state !== undefined && !workspace) return closed("Its state was removed.");
  // A plan can break what is in no state, or in another.
  const planner =
    workspace?.plan || finding.verdict !== "broken" ? workspace : estate.workspaces.find(({ plan }) => plan);
  const aboutPlan = planner
    ? planProblem(finding, planner)
    : finding.origin === "plan" && closed("Its plan has expired or was withdrawn.");
  if (aboutPlan) return aboutPlan;

  const claims = estate.claimsOn(finding.resourceKey);
  const resource = claims.find((claim) => claim.workspace === workspace) ?? claims[0];
  if (resource && rule.check) return recheckResource(estate, rule, finding, resource);
  const definition = typeNamed(finding.type);
  if (definition && rule.check) return recheckVanished(estate, rule, finding, definition, workspace);
  const target = workspace && targetAt(workspace, finding.resource, region, finding.type);
  const outcome = target && outcomeOf(estate, rule, finding, target, () => rule.checkState?.(estate, workspace));
  return outcome ?? closed("The check no longer applies.");
}
