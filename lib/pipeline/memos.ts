// The engine's memory, as text.
import { shortDigest } from "@/lib/base/digests";
import type { Estate } from "@/lib/engine/estate";
import { Memory } from "@/lib/engine/memory/memory";
import type { EvaluationResult } from "@/lib/model/installation/records";

/** Only the release that wrote a memo trusts it, so its shape needs no check. */
export const memoryOf = (estate: Estate, memos: string): Memory => new Memory(estate, new Map(JSON.parse(memos)));

export function memosToStore(memory: Memory): EvaluationResult["memos"] {
  const { changed, gone } = memory.changes();
  return {
    changed: [...changed].map(([key, memo]) => ({ key: shortDigest(key), data: JSON.stringify([key, memo]) })),
    gone: gone.map((key) => shortDigest(key)),
  };
}
