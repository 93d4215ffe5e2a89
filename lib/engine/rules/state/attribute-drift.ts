import { SENSITIVE } from "@/lib/base/masks";
import { images } from "@/lib/catalog/listings/images";
import { NOT_SET, showCell } from "@/lib/diff/display";
import { isOrder, whyOrderMatters } from "@/lib/diff/order";
import type { Row } from "@/lib/diff/rows";
import { differs, keyOf, rowsWhere, topFieldOf } from "@/lib/diff/rows";
import type { Comparison } from "../../comparison";
import { comparedRows } from "../../comparison";
import { adviceFor } from "../../drift/advice";
import type { Difference } from "../../drift/differences";
import { differenceInWords, judgeDifferences, unplacedReason } from "../../drift/differences";
import { namesOfAll } from "../../resource";
import type { Result } from "../../results";
import { failed, unknown } from "../../results";
import type { Rule } from "../../rule";
import { couldNotTell } from "../unknown/cannot-tell";

const GRAVE =
  /^(iam_|role|node_role|assume_role_policy|managed_policy_arns|suspended_processes|security_group|vpc_security_group|launch_configuration|launch_template|image_id|target_group_arns|load_balancers|metadata_options)|iam_instance_profile/;

function resultsOf(comparison: Comparison, { row, place, explanation }: Difference): Result[] {
  const { estate, resource, surroundings } = comparison;
  const unplaced = unplacedReason(row);
  if (unplaced)
    return [
      couldNotTell(
        { ...place, summary: `The disks of ${resource.name} could not be compared. ${unplaced}` },
        images.action,
      ),
    ];
  if (explanation.by === "unread")
    return [
      {
        ...unknown({
          ...explanation.unread,
          reason: `${explanation.question} is not known. ${explanation.unread.reason}`,
        }),
        attributeKey: place.attributeKey,
      },
    ];
  if (explanation.by !== "nothing") return [];
  const top = topFieldOf(row);
  const versions = `Version ${resource.live?.item.LatestVersionNumber} was made outside this state, which knows version ${resource.stored?.attributes.latest_version}.`;
  return [
    failed({
      ...place,
      severity: top.holdsTags ? "low" : GRAVE.test(place.attributeKey) ? "high" : undefined,
      summary: differenceInWords(row, place),
      evidence: [
        ...(surroundings.newerVersion && !top.holdsTags ? [versions] : []),
        ...explanation.evidence,
        ...whyOrderMatters(row),
      ],
      ...adviceFor(comparison, row),
      affects: estate.once(resultsOf, resource, () => namesOfAll(estate.graph.usersOf(resource))),
    }),
  ];
}

/** While a list is out of order, a member's finding can end just because the member has another partner. */
function isOnlyMoved(rows: Row[], attributeKey: string, inAws: string | undefined): boolean {
  const anyMember = (key: string): string => key.replace(/\[\d+\]/, "[]");
  const list = rowsWhere(rows, (row) => isOrder(row) && differs(row, "state", "aws"))
    .flatMap(({ parent }) => parent ?? [])
    .find((row) => anyMember(attributeKey).startsWith(`${keyOf(row)}[]`));
  if (!list) return false;
  const hasIt = (row: Row): boolean =>
    anyMember(keyOf(row)) === anyMember(attributeKey) && showCell(row, "aws") === inAws;
  return inAws === NOT_SET || rowsWhere([list], hasIt).length > 0;
}

export const attributeDrift: Rule = {
  name: "attribute-drift",
  verdict: "drift",
  severity: "medium",
  meaning: "An attribute differs between the state and AWS.",
  check: (comparison) => judgeDifferences(comparison, (difference) => resultsOf(comparison, difference)),
  whyNotRepaired(comparison, { attributeKey = "", values }) {
    const rows = comparedRows(comparison);
    if (isOnlyMoved(rows, attributeKey, values.aws))
      return "The list is in another order in AWS, and the finding about its order takes this one's place.";
    if (values.state === values.aws || values.aws === SENSITIVE) return undefined;
    const [row] = rowsWhere(rows, (each) => keyOf(each) === attributeKey);
    const inAws = (row && showCell(row, "aws")) ?? NOT_SET;
    if (inAws !== values.aws) return undefined;
    const how =
      row?.cells.state?.known === false ? "The state no longer records it." : "It was accepted into the state.";
    return `${how} Nothing changed in AWS, which still has ${inAws}.`;
  },
};
