export interface Result {
  work: string;
  unit: "ms" | "MiB" | "calls" | "queries" | "bytes";
  measured: number;
  against: number;
  /** How many times the reference fleetdiff may take, or how many times less it must. */
  target: { atMost: number } | { lessBy: number };
}

const figure = (value: number): string => value.toLocaleString("en-US", { maximumFractionDigits: value < 100 ? 1 : 0 });
const times = (ratio: number): string =>
  ratio < 0.1 ? `${Number((ratio * 100).toPrecision(2))}%` : `${Number(ratio.toFixed(2))}x`;

export function lineOf({ work, unit, measured, against, target }: Result): string {
  const [ratio, wanted, isMet] =
    "atMost" in target
      ? [times(measured / against), `at most ${times(target.atMost)}`, measured / against <= target.atMost]
      : [`${figure(against / measured)}x less`, `${target.lessBy}x less`, against / measured >= target.lessBy];
  const cells = [work, `${figure(measured)} ${unit}`, `${figure(against)} ${unit}`, ratio, wanted];
  return `| ${cells.join(" | ")} | ${isMet ? "met" : "**missed**"} |`;
}

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

export const median = (values: number[]): number => percentile(values, 0.5);
