import { keyOf } from "@/lib/diff/rows";
import { effectRule, placeOfRow } from "../../plan/effect-rule";

export const phantomFollows = effectRule({
  name: "phantom-follows",
  verdict: "phantom",
  severity: "low",
  meaning: "The change only follows from another resource's phantom change.",
  words: {
    follows: ({ row, upstream }, { resource }) => ({
      ...placeOfRow(row),
      summary: `${keyOf(row)} of ${resource.name} changes only because the plan changes ${upstream.address} for nothing.`,
      cause: upstream.key && `plan ${upstream.key}`,
      fix: `Remove the phantom change to ${upstream.address}, and this one goes with it.`,
    }),
  },
});
