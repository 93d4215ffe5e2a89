// Steps that several benchmarks take on a running installation.

import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { bytesOf, type Fleet } from "@/lib/samples/fleet";
import { REGION } from "@/tests/support/fleets";
import type { Client } from "@/tests/support/program";
import { THIS_PROGRAM } from "./programs";

/** Half a year ahead, so that scans come only when `startRound` says. */
const RARELY = `0 0 1 ${((new Date().getUTCMonth() + 6) % 12) + 1} *`;

export const roleIn = (account: string): string => `arn:aws:iam::${account}:role/read`;

export async function addAccount(admin: Client, { account: id }: Fleet, settings: object = {}): Promise<void> {
  await admin.call("POST /accounts", {
    id,
    name: `team-${id}`,
    regions: [REGION],
    roleArn: roleIn(id),
    cron: RARELY,
    ...settings,
  });
}

export async function addWithState(admin: Client, fleet: Fleet): Promise<void> {
  await addAccount(admin, fleet, { allStatesPresent: true });
  await admin.call(`POST /states?name=${fleet.account}`, bytesOf(fleet.state()));
}

export interface Watcher {
  query(sql: string): Promise<pg.QueryResultRow[]>;
  /** Makes every schedule due. */
  startRound(): Promise<unknown>;
  /** Until nothing is due, under way or waiting to be sent. */
  settle(everyMs?: number): Promise<void>;
  close(): Promise<void>;
}

/** Looks on through a connection of its own, so that the server is asked nothing. */
export async function watchDatabase(url: string | undefined, { accounts } = THIS_PROGRAM): Promise<Watcher> {
  const client = new pg.Client(url);
  await client.connect();
  const query = async (sql: string): Promise<pg.QueryResultRow[]> => (await client.query(sql)).rows;
  const unfinished = `SELECT FROM ${accounts} WHERE "inputsVersion" > "evaluatedVersion" OR "nextRunAt" <= now()
    UNION ALL SELECT FROM "Scan" WHERE "activeFor" IS NOT NULL
    UNION ALL SELECT FROM "Delivery" WHERE "dueAt" IS NOT NULL
    UNION ALL SELECT FROM pgboss.job WHERE name = 'attribute' AND start_after <= now() AND state = 'created' LIMIT 1`;
  return {
    query,
    startRound: () => query(`UPDATE "Account" SET "nextRunAt" = now()`),
    async settle(everyMs = 200) {
      while ((await query(unfinished)).length > 0) await setTimeout(everyMs);
    },
    close: () => client.end(),
  };
}
