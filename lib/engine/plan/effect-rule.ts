// What the rules about planned changes share: each words some kinds of effect.

import { pick } from "@/lib/base/collections";
import { listed } from "@/lib/base/words";
import { show, showCell } from "@/lib/diff/display";
import { isOrder } from "@/lib/diff/order";
import type { Row } from "@/lib/diff/rows";
import { differs, isSensitive, keyOf, pathOf, rowsWhere } from "@/lib/diff/rows";
import type { Comparison } from "../comparison";
import type { Resource } from "../resource";
import { namesOfAll, nounOf } from "../resource";
import type { Problem, Result, RuleFacts } from "../results";
import { failed, notApplicable, passed, passedUnless } from "../results";
import type { Rule } from "../rule";
import { couldNotTell } from "../rules/unknown/cannot-tell";
import type { Analysis } from "./analysis";
import { analysisOf } from "./analysis";
import type { Effect, Unchanged } from "./effects";
import { verdictOfEffects } from "./effects";
import { adviceOnMove } from "./moves";

export type Words = Omit<Problem, "target">;
type Wordings = { [Kind in Effect["kind"]]?: (effect: Effect & { kind: Kind }, comparison: Comparison) => Words };

export const valuesOfRow = (row: Row): Problem["values"] => ({
  state: showCell(row, "state"),
  aws: showCell(row, "aws"),
  plan: showCell(row, "after"),
});

export const placeOfRow = (row: Row): Partial<Words> => ({
  attribute: pathOf(row, "after"),
  attributeKey: keyOf(row),
  values: valuesOfRow(row),
});

export function placeOfUnchanged(
  { field, row, name, shown }: Unchanged,
  { resource, aws }: Comparison,
): Partial<Words> {
  const { before, after } = resource.change ?? {};
  const isHidden = row && rowsWhere([row], isSensitive).length > 0;
  const whole = isHidden
    ? {}
    : { state: show(before?.[name]), aws: show(aws?.[name] ?? aws?.[field.name]), plan: show(after?.[name]) };
  // Whole blocks are shown sorted, which would hide a change of order.
  const [order] = rowsWhere(row ? [row] : [], (each) => isOrder(each) && differs(each, "before", "after"));
  const telling = row && !row.children ? row : order;
  return {
    attribute: shown.path,
    attributeKey: field.name,
    values: telling ? valuesOfRow(telling) : whole,
    cause: `plan ${resource.key}`,
  };
}

function orderOf({ change }: Resource, noun: string): string {
  if (change?.destroysFirst === undefined)
    return `It destroys the present ${noun} first, unless create_before_destroy is set, which plan text this old does not show.`;
  return change.destroysFirst
    ? `It destroys the present ${noun} before it creates the new one.`
    : `It creates the new ${noun} before it destroys the present one.`;
}

function withReplacement(words: Words, effect: Effect, { isNeedless }: Analysis, comparison: Comparison): Words {
  const { estate, resource } = comparison;
  const noun = nounOf(resource);
  const followers = namesOfAll(estate.graph.usersOf(resource));
  const isRealCause = effect.kind !== "replace" && verdictOfEffects([effect]) === "pending";
  const ending = isNeedless
    ? ` That would replace the ${noun} for nothing.`
    : isRealCause
      ? ` That replaces the ${noun}.`
      : "";
  const launching =
    followers.length > 0 ? [`${listed(followers)} ${followers.length === 1 ? "launches" : "launch"} from it.`] : [];
  return {
    ...words,
    ...adviceOnMove(comparison),
    summary: words.summary + ending,
    severity: "medium",
    evidence: [...(words.evidence ?? []), orderOf(resource, noun), ...launching],
    affects: followers,
    cause: words.cause ?? `plan ${resource.key}`,
  };
}

export function effectRule({ words, ...facts }: RuleFacts & { words: Wordings }): Rule {
  return {
    ...facts,
    check(comparison) {
      const { estate, resource } = comparison;
      if (!resource.workspace?.plan) return notApplicable();
      const analysis = analysisOf(estate, resource);
      if (!analysis) return passed();
      if (analysis.effects.length === 0) return notApplicable();

      const results = analysis.effects.flatMap((effect): Result | [] => {
        const place = { target: resource, origin: "plan" as const };
        // What is unclear may be any rule's, so each says it, and it is reported once.
        if (effect.kind === "unclear")
          return couldNotTell({ ...pick(effect, "summary", "attribute", "fix"), ...place });
        const word = words[effect.kind] as ((effect: Effect, comparison: Comparison) => Words) | undefined;
        const said = word?.(effect, comparison);
        if (!said) return [];
        return failed({
          ...(effect.forcesReplacement ? withReplacement(said, effect, analysis, comparison) : said),
          ...place,
        });
      });
      return passedUnless(results);
    },
  };
}
