import { remembered } from "@/lib/base/collections";
import { NOT_SET } from "@/lib/diff/display";
import type { Field } from "@/lib/diff/field";
import { topFieldOf } from "@/lib/diff/rows";
import type { Comparison } from "../../comparison";
import { adviceFor } from "../../drift/advice";
import type { Difference } from "../../drift/differences";
import { driftOf, unplacedReason } from "../../drift/differences";
import { namesOfAll } from "../../resource";
import type { Problem, Rule } from "../../rule";
import { cannotTell } from "../unknown/cannot-tell";
import { couldNotRead } from "../unknown/not-read";

const GRAVE =
  /^(iam_|role|node_role|assume_role_policy|managed_policy_arns|suspended_processes|security_group|vpc_security_group|launch_configuration|launch_template|image_id|target_group_arns|load_balancers|metadata_options)|iam_instance_profile/;

function sentence({ target: { name }, attributeKey: key, values: { state, aws } }: Difference["place"]): string {
  if (state.length + aws.length > 140 || state === aws) return `${key} of ${name} differs between the state and AWS.`;
  if (aws === NOT_SET) return `${key} of ${name} is ${state} in the state, and not set in AWS.`;
  return `${key} of ${name} is ${aws} in AWS, and ${state === NOT_SET ? "not set" : state} in the state.`;
}

function problemOf(
  comparison: Comparison,
  { row, place, explanation }: Difference,
  advice: Map<Field, Partial<Problem>>,
): Problem[] {
  const { estate, resource, surroundings } = comparison;
  const unplaced = unplacedReason(row);
  if (unplaced)
    return [
      { ...place, rule: cannotTell, summary: `The disks of ${resource.name} could not be compared. ${unplaced}` },
    ];
  if (explanation.by === "unread") return [couldNotRead(resource, explanation.unread, explanation.question, place)];
  if (explanation.by !== "nothing") return [];
  const top = topFieldOf(row);
  const versions = `Version ${resource.live?.item.LatestVersionNumber} was made outside this state, which knows version ${resource.stored?.attributes.latest_version}.`;
  return [
    {
      ...place,
      severity: top.holdsTags ? "low" : GRAVE.test(place.attributeKey) ? "high" : undefined,
      summary: sentence(place),
      evidence: [...(surroundings.newerVersion && !top.holdsTags ? [versions] : []), ...explanation.evidence],
      ...remembered(advice, top, () => ({
        ...adviceFor(comparison, top),
        affects: namesOfAll(estate.graph.usersOf(resource)),
      })),
    },
  ];
}

export const attributeDrift: Rule = {
  name: "attribute-drift",
  verdict: "drift",
  severity: "medium",
  meaning: "An attribute differs between the state and AWS.",
  check(comparison) {
    const advice = new Map<Field, Partial<Problem>>();
    return driftOf(comparison)?.differences.flatMap((difference) => problemOf(comparison, difference, advice));
  },
};
