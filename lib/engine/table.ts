import { append, unique } from "@/lib/base/collections";
import type { Target } from "./resource";
import { groupKeysBehind } from "./resource";
import type { Failed, Result, RuleFacts } from "./results";

/** One result of one rule, on one resource, state or region. */
export interface CheckRow {
  rule: RuleFacts;
  /** What the rule was run on. */
  subject: Target;
  result: Result;
}

/** All that an evaluation found. Findings, Readiness, the chain, the gate and resolving only read it. */
export class Table {
  readonly rows: CheckRow[] = [];
  /** The rows that failed or are unknown, which are few. */
  readonly open: CheckRow[] = [];
  private readonly bySubject = new Map<string, CheckRow[]>();
  private readonly byLauncher = new Map<string, CheckRow[]>();
  private indexed = 0;

  add(row: CheckRow): void {
    this.rows.push(row);
    const { outcome } = row.result;
    if (outcome === "failed" || outcome === "unknown") this.open.push(row);
  }

  /** A check that finds nothing wrong never looks a row up, so the indexes wait until something does. */
  private index(): void {
    for (let row = this.rows[this.indexed]; row; row = this.rows[++this.indexed]) {
      append(this.bySubject, row.subject.key, row);
      const { launchers, origin } = row.result;
      if (launchers && origin !== "plan") for (const { key } of launchers) append(this.byLauncher, key, row);
    }
  }

  about(key: string): CheckRow[] {
    this.index();
    return this.bySubject.get(key) ?? [];
  }

  /** The checks on the next launch of a group or fleet as AWS is, whichever resource holds the setting. */
  ofLaunch({ key }: Pick<Target, "key">): CheckRow[] {
    this.index();
    return this.byLauncher.get(key) ?? [];
  }
}

export const failuresIn = (rows: CheckRow[]): Failed[] =>
  rows.flatMap(({ result }) => (result.outcome === "failed" ? result : []));

/** The rule in whose name a row is reported. */
export function reportedAs({ rule, result }: CheckRow): RuleFacts {
  const problem = result.outcome === "unknown" ? result.problem : result;
  return (problem && "rule" in problem && problem.rule) || rule;
}

/** With those of the groups that a service runs for it. */
export function rowsOfLaunch(table: Table, launcher: Target): CheckRow[] {
  const own = table.ofLaunch(launcher);
  return launcher.live?.groups
    ? unique([...own, ...groupKeysBehind(launcher).flatMap((key) => table.ofLaunch({ key }))])
    : own;
}

/** Whether it can launch in spite of the fault, itself or through the groups that a service runs for it. */
export const isSpared = ({ spared = [] }: Failed, launcher: Target): boolean =>
  [launcher.key, ...groupKeysBehind(launcher)].some((key) => spared.includes(key));
