import { checksumOf } from "@/lib/base/digests";

/** The name of something that rules can read. Two that share a name only cause work that was not needed. */
export type Fact = number;

export const FACTS = {
  /** The items of a listing that have this id, or this text in a field of their own. */
  items: (kind: string, region: string, value: string): Fact => checksumOf(value, FACTS.listing(kind, region)),
  listing: (kind: string, region: string): Fact => checksumOf(region, checksumOf(kind)),
  resource: (key: string): Fact => checksumOf(key),
  /** How a resource launches, and what launches from it. */
  launches: (key: string): Fact => checksumOf(key, 1),
  siblings: (id: string): Fact => checksumOf(id, 2),
  everyResource: (): Fact => 1,
  everyState: (): Fact => 2,
};

/** All that a piece of work read. The same facts give the same result, up to the time `until`. */
export interface Trace {
  facts: Fact[];
  until: number;
}

export const emptyTrace = (): Trace => ({ facts: [], until: Number.POSITIVE_INFINITY });
const UNTRACED = emptyTrace();

/** Notes what is read. Where nothing will be remembered it is switched off, and costs nothing. */
export class Tracer {
  /** Present while some work is traced. */
  current: Trace | undefined;

  constructor(private readonly isOn: boolean) {}

  /** Adds what `work` reads to `trace`, and keeps that from any tracing around it. */
  tracing<Result>(work: () => Result, trace?: Trace): [Result, Trace] {
    if (!this.isOn) return [work(), UNTRACED];
    const [outer, own] = [this.current, trace ?? emptyTrace()];
    this.current = own;
    try {
      return [work(), own];
    } finally {
      this.current = outer;
    }
  }

  /** For whoever uses a result that was worked out earlier. */
  replay({ facts, until }: Trace): void {
    if (!this.current) return;
    for (const fact of facts) this.current.facts.push(fact);
    this.holdsUntil(until);
  }

  holdsUntil(time: number): void {
    if (this.current && time < this.current.until) this.current.until = time;
  }
}
