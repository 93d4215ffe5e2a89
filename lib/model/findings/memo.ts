import type { ResourceView } from "./views";

/** What the views of other resources show of one. */
export interface Outline {
  name: string;
  /** The keys of what its chain leads through. */
  uses: string[];
  /** Of a group's policy, scheduled action or hook. */
  part?: { of: string; shown: NonNullable<ResourceView["scaling"]>["parts"][number] };
}

/** What is remembered of a resource about which an evaluation had nothing to say. Losing it costs only time. */
export interface Memo {
  /** The facts that were read for it, and what they added up to. */
  read: string;
  basis: number;
  /** When time alone may change what there is to say. */
  until?: number;
  /** A digest of what must be read on demand for it. */
  needs: number;
  outline: Outline;
  /** A digest of what its own view shows of others. */
  around: number;
}
