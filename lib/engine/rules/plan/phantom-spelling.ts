import type { Json } from "@/lib/base/values";
import { isBlank, listOf, someLeaf } from "@/lib/base/values";
import { lineageOf, rowsWhere } from "@/lib/diff/rows";
import { spelledAlike } from "@/lib/diff/spelling";
import { effectRule, placeOfUnchanged } from "../../plan/effect-rule";
import type { Unchanged } from "../../plan/effects";

function whyAlike({ row, shown, field }: Unchanged): string {
  const respelled = rowsWhere(
    row ? [row] : [],
    (each) =>
      !each.children &&
      each.cells.after?.known === true &&
      !spelledAlike(each.field, each.cells.before?.raw, each.cells.after.raw),
  );
  const deepestFirst = respelled.flatMap((each) => lineageOf(each).reverse()).map((each) => each.field);
  return [...deepestFirst, shown.field, field].find(({ why }) => why)?.why ?? "Both spellings mean the same to AWS.";
}

const isBlockOfNothing = (value: Json | undefined): boolean =>
  listOf(value).length > 0 && !someLeaf(value, (leaf) => !isBlank(leaf));

export const phantomSpelling = effectRule({
  name: "phantom-spelling",
  verdict: "phantom",
  severity: "low",
  meaning: "The plan and AWS spell the same value differently.",
  words: {
    respelled(effect, comparison) {
      const { name } = comparison.resource;
      const { path, field, after } = effect.shown;
      const place = placeOfUnchanged(effect, comparison);
      if (field.fields && isBlockOfNothing(after))
        return {
          ...place,
          summary: `The plan adds a ${path} block with nothing set in it to ${name}. The provider sends nothing for it, so every plan adds it again.`,
          fix: `Remove the empty ${field.name} block, or write it with a dynamic block only when it has a value.`,
        };
      return {
        ...place,
        summary: `The plan changes ${path} of ${name}, but only in spelling.`,
        evidence: [whyAlike(effect)],
        fix: "Spell it in the configuration as the state has it.",
      };
    },
  },
});
