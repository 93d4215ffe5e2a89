import { remembered, unique } from "@/lib/base/collections";
import type { Keyer } from "@/lib/base/digests";
import { sha256 } from "@/lib/base/digests";
import { keyedDigestOf } from "@/lib/base/masks";
import type { Attributes, Json } from "@/lib/base/values";
import { speaksFor } from "@/lib/catalog/schemas";
import { POLICY_ATTACHMENT } from "@/lib/catalog/types/role";
import { align } from "@/lib/diff/align";
import type { Surroundings } from "@/lib/diff/field";
import { fromAws } from "@/lib/diff/from-aws";
import type { Row } from "@/lib/diff/rows";
import type { Lookups } from "@/lib/model/aws/lookups";
import type { Estate } from "./estate";
import { afterOf } from "./plan/after";
import type { Resource, Target } from "./resource";
import { expectedAttributes, siblingsOf } from "./siblings";
import type { LookedUp } from "./world";

/** One resource, ready for the rules. */
export interface Comparison {
  estate: Estate;
  resource: Resource;
  /** Its region. */
  lookups: Lookups;
  surroundings: Surroundings;
  /** AWS's side in the state's shape. Present when AWS has it and its settings were read. */
  aws?: Attributes;
  /** By `sharedAnalysis`. */
  analyses: unknown[];
}

function leavesOfItem(value: Json | undefined, found: string[] = []): string[] {
  if (typeof value === "object" && value !== null) for (const each of Object.values(value)) leavesOfItem(each, found);
  // AWS joins some lists with commas.
  else if (value !== undefined && value !== null) found.push(...unique([String(value), ...String(value).split(",")]));
  return found;
}

/** Finds the clear text of a secret in the plan that was just read, or among what AWS shows on the same resource. */
function revealerFor({ live, workspace }: Target, keyer: Keyer | undefined): Surroundings["reveal"] {
  const byKeying = new Map<boolean, Map<string, string>>();
  return ({ $digest, keyed }) => {
    const texts = remembered(byKeying, keyed === true, () => {
      const digestOf = (text: string): string => (keyed && keyer ? keyedDigestOf(text, keyer) : sha256(text));
      // AWS leaves out a flag that is false, so it need not be among the leaves.
      return new Map([...leavesOfItem(live?.source ?? live?.item), "false"].map((text) => [digestOf(text), text]));
    });
    return $digest.map((digest) => workspace?.revealed?.get(digest) ?? texts.get(digest)).find(Boolean);
  };
}

/** An unread state, or one that was stored without attachments, may hold anything. */
const areAllStatesThere = ({ inputs: { scope, workspaces } }: Estate): boolean =>
  scope === "account" && workspaces.every(({ state, unsettled }) => !unsettled && speaksFor(state, POLICY_ATTACHMENT));

export function surroundingsOf(estate: Estate, target: Target): Surroundings {
  const { world, inputs } = estate;
  const { region, stored, live } = target;
  return {
    account: world.inventory.account ?? stored?.account,
    region: region || stored?.region,
    aws: world.in(region),
    reveal: revealerFor(target, inputs.keyer),
    siblings: () => siblingsOf(estate.siblings, target),
    hasAllStates: () => areAllStatesThere(estate),
    newerVersion: Number(live?.item.LatestVersionNumber) > Number(stored?.attributes.latest_version),
  };
}

/** AWS's side, and what was looked up to make it. */
export function awsSideOf(estate: Estate, resource: Resource): [Attributes | undefined, LookedUp[]] {
  const { live, presence, definition } = resource;
  if (!live || presence.status !== "found") return [undefined, []];
  return estate.once(awsSideOf, live, () =>
    estate.world.recording(() =>
      fromAws(definition.fields, live.source ?? live.item, surroundingsOf(estate, resource)),
    ),
  );
}

export const awsAttributesOf = (estate: Estate, resource: Resource): Attributes | undefined =>
  awsSideOf(estate, resource)[0];

export const comparisonOf = (estate: Estate, resource: Resource): Comparison => ({
  estate,
  resource,
  lookups: estate.world.in(resource.region),
  surroundings: surroundingsOf(estate, resource),
  aws: awsAttributesOf(estate, resource),
  analyses: [],
});

const NOTHING = Symbol();
let analysisCount = 0;

/** For an analysis that several rules read. It is done once for a resource, and kept only while that is being judged. */
export function sharedAnalysis<Result>(
  analyse: (comparison: Comparison) => Result,
): (comparison: Comparison) => Result {
  const slot = analysisCount++;
  return (comparison) => {
    comparison.analyses[slot] ??= analyse(comparison) ?? NOTHING;
    const result = comparison.analyses[slot];
    return (result === NOTHING ? undefined : result) as Result;
  };
}

export function expectedOf({ estate, resource, aws }: Comparison): Attributes | undefined {
  const { stored, definition } = resource;
  return (
    stored && (definition.expected ?? expectedAttributes)(stored.attributes, siblingsOf(estate.siblings, resource), aws)
  );
}

/** All four sides, field by field. */
export function comparedRows(comparison: Comparison): Row[] {
  const { resource, aws, surroundings } = comparison;
  const { change, definition } = resource;
  return align(
    definition.fields,
    { state: expectedOf(comparison), aws, before: change?.before, after: afterOf(change) },
    surroundings,
  );
}
