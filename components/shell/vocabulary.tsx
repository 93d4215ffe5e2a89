"use client";

import { createContext, type ReactNode, use } from "react";
import { capitalised } from "@/lib/base/words";
import type { Vocabulary } from "@/lib/model/findings/views";
import type { Option } from "../ui/form";

const Context = createContext<Vocabulary>({ typeNouns: {}, ruleMeanings: {} });

export const VocabularyProvider = ({
  vocabulary,
  children,
}: {
  vocabulary: Vocabulary;
  children: ReactNode;
}): ReactNode => <Context value={vocabulary}>{children}</Context>;

export const useVocabulary = (): Vocabulary => use(Context);

export const TypeName = ({ type }: { type: string }): ReactNode => capitalised(useVocabulary().typeNouns[type] ?? type);

export function useChoices(): Record<"types" | "rules", Option[]> {
  const { typeNouns, ruleMeanings } = useVocabulary();
  return {
    types: Object.entries(typeNouns).map(([type, noun]) => [type, capitalised(noun)]),
    rules: Object.keys(ruleMeanings),
  };
}
