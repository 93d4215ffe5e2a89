import { remembered } from "@/lib/base/collections";
import type { Memo } from "@/lib/model/findings/memo";
import type { Estate } from "../estate";
import { Facts } from "./facts";
import type { Trace } from "./tracer";
import { emptyTrace, FACTS } from "./tracer";

type Results = Pick<Memo, "needs" | "outline" | "around">;

const packed = (facts: Int32Array): string => Buffer.from(facts.buffer).toString("base64");
const unpacked = (text: string): Int32Array => new Int32Array(new Uint8Array(Buffer.from(text, "base64")).buffer);

/**
 * Spares the work on a resource about which there was nothing to say, while all that was read for it is as it was.
 * A resource with a finding is judged every time, so no finding is ever carried over.
 */
export class Memory {
  private readonly facts: Facts;
  private readonly holding = new Map<string, Memo>();
  private readonly traces = new Map<string, Trace>();
  private readonly results = new Map<string, Partial<Results>>();
  private readonly notQuiet = new Set<string>();

  constructor(
    private readonly estate: Estate,
    private readonly memos: Map<string, Memo>,
  ) {
    this.facts = new Facts(estate);
    for (const [key, memo] of memos) {
      const isSame = this.facts.basisOf(unpacked(memo.read)) === memo.basis;
      if (isSame && (memo.until === undefined || estate.clock.isBefore(memo.until))) this.holding.set(key, memo);
    }
  }

  recall(key: string): Memo | undefined {
    return this.holding.get(key);
  }

  /** Notes what `work` reads as read for this resource. */
  tracing<Result>(key: string, work: () => Result): Result {
    const { tracer } = this.estate;
    const trace = remembered(this.traces, key, () => ({ ...emptyTrace(), facts: [FACTS.resource(key)] }));
    const [result] = tracer.tracing(work, trace);
    tracer.holdsUntil(trace.until);
    return result;
  }

  keep(key: string, results: Partial<Results>): void {
    this.results.set(key, { ...this.results.get(key), ...results });
  }

  /** There is something to say about it. */
  forget(key: string): void {
    this.notQuiet.add(key);
  }

  private memoOf(key: string): Memo | undefined {
    if (this.notQuiet.has(key)) return undefined;
    const [held, trace] = [this.holding.get(key), this.traces.get(key)];
    const { needs, outline, around } = { ...held, ...this.results.get(key) };
    if (needs === undefined || !outline || around === undefined) return undefined;
    if (held || !trace) return held && { ...held, around };
    const read = Int32Array.from(new Set(trace.facts)).sort();
    const until = Number.isFinite(trace.until) ? trace.until : undefined;
    return { read: packed(read), basis: this.facts.basisOf(read), until, needs, outline, around };
  }

  /** What to store for the next evaluation, and what to drop. */
  changes(): { changed: Map<string, Memo>; gone: string[] } {
    const changed = new Map<string, Memo>();
    for (const key of this.results.keys()) {
      const memo = this.memoOf(key);
      if (memo) changed.set(key, memo);
    }
    const isKept = (key: string): boolean => changed.has(key) || (this.holding.has(key) && !this.notQuiet.has(key));
    return { changed, gone: [...this.memos.keys()].filter((key) => !isKept(key)) };
  }
}
