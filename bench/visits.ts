import assert from "node:assert/strict";
import type { Client } from "@/tests/support/program";
import { accountNumber } from "./fleets";
import type { Result } from "./result";
import { percentile } from "./result";

const PAGES = ["Overview", "Findings", "Search", "Resource"] as const;
type Timings = Record<(typeof PAGES)[number], number[]>;

export const WARM_UP = 80;
export const ROUNDS = 150;

export interface Visitor {
  /** Asks for each page once. Every answer must hold what was asked for. */
  visit(): Promise<void>;
  /** The times since the last call. */
  take(): Timings;
}

export async function visitorOf(admin: Client): Promise<Visitor> {
  const account = accountNumber(1);
  const [{ resourceKey, awsId }] = (await admin.call(`GET /findings?account=${account}&verdict=drift`)).items;
  const routes = {
    Overview: ["//", "team-7"],
    Findings: ["//findings", "drift"],
    Search: [`/search?q=${awsId}`, awsId],
    Resource: [`//accounts/${account}/resource?key=${encodeURIComponent(resourceKey)}`, awsId],
  };
  const none = (): Timings => ({ Overview: [], Findings: [], Search: [], Resource: [] });
  let timings = none();
  return {
    async visit() {
      for (const page of PAGES) {
        const [path, expected] = routes[page];
        const started = performance.now();
        const response = await admin.send(`GET ${path}`);
        const text = await response.text();
        timings[page].push(performance.now() - started);
        assert.ok(response.ok && text.includes(expected), `${page} lacks ${expected}.`);
      }
    },
    take() {
      const taken = timings;
      timings = none();
      return taken;
    },
  };
}

/** They take turns, so that a slow minute of the machine falls on all of them. */
export async function visitInTurn(rounds: number, ...visitors: Visitor[]): Promise<void> {
  for (const visitor of visitors) visitor.take();
  for (let round = 0; round < rounds; round++) for (const visitor of visitors) await visitor.visit();
}

export const pageResults = (work: string, measured: Timings, against: Timings, atMost: number): Result[] =>
  PAGES.map((page) => ({
    work: `${page}, p95 ${work}`,
    unit: "ms",
    measured: percentile(measured[page], 0.95),
    against: percentile(against[page], 0.95),
    target: { atMost },
  }));
