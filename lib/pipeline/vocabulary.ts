import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { RULES } from "@/lib/engine/rules";
import type { Vocabulary } from "@/lib/model/findings/views";

export const VOCABULARY: Vocabulary = {
  typeNouns: Object.fromEntries(RESOURCE_TYPES.map(({ type, noun }) => [type, noun])),
  ruleMeanings: Object.fromEntries(RULES.map(({ name, meaning }) => [name, meaning]).sort()),
};
