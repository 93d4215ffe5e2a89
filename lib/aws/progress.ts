/** What AWS's rate holds back. */
export interface Wait {
  action: string;
  ms: number;
}

/** How far the reading of an account has come. */
export interface Progress {
  /** Those that are always read. */
  listings: { done: number; total: number };
  /** The total grows as the checks find out what they need. */
  calls: { done: number; total: number };
  /** The longest. */
  wait?: Wait;
}

export const longestOf = (waits: Wait[]): Wait | undefined =>
  waits.filter(({ ms }) => ms > 0).sort((a, b) => b.ms - a.ms)[0];
