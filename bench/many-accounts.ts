// One server and two worker processes on PostgreSQL, with many accounts of 300 resources.

import assert from "node:assert/strict";
import pLimit from "p-limit";
import { groupBy, unique } from "@/lib/base/collections";
import type { Counts } from "@/lib/model/findings/finding";
import type { Alert } from "@/lib/model/installation/alerts";
import type { Fleet } from "@/lib/samples/fleet";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { freshPlace } from "@/tests/support/database";
import { listen } from "@/tests/support/http";
import { type Client, startServer } from "@/tests/support/program";
import { accountNumber, groupsOf, replaceInstances, runningFleetOf } from "./fleets";
import { addWithState, type Watcher, watchDatabase } from "./installation";
import type { Program } from "./programs";
import { roundMeter, Workers } from "./rounds";

export const ACCOUNTS = Number(process.env.BENCH_ACCOUNTS ?? 2000);
const RESOURCES = 300;

/** One resource in a hundred and one instance in ten: two groups drift, and a profile is deleted. */
function change(fleet: Fleet, round: number): void {
  const groups = groupsOf(fleet);
  for (const { aws } of groups.slice(2 * round - 1, 2 * round + 1)) aws.MaxSize = 9;
  const profile = fleet.pairs.filter(({ type }) => type === "aws_iam_instance_profile").at(-round);
  if (profile) fleet.deleted.add(profile);
  replaceInstances(fleet, groups.slice(30 * (round - 1), 30 * round));
}

/** A deleted profile is missing, and breaks what launches with it. */
const countsAfter = (rounds: number, { drift = 0 }: Counts): Counts =>
  rounds === 0 ? { drift } : { drift: drift + 2 * rounds, missing: rounds, broken: rounds };

/** The accounts, on a stand-in for AWS. */
export interface Accounts {
  fleets: Fleet[];
  env: Record<string, string>;
  /** How often they have changed, and what must be found in each now. */
  changes: number;
  counts: Counts;
  changeAll(): void;
  close(): void;
}

export async function startAccounts(): Promise<Accounts> {
  const made = Array.from({ length: ACCOUNTS }, (_, at) => runningFleetOf(accountNumber(at), RESOURCES));
  const [fleets, atFirst] = [made.map(({ fleet }) => fleet), made[0]?.counts ?? {}];
  const aws = await startStandIn(fleets);
  const accounts: Accounts = {
    fleets,
    env: { AWS_ENDPOINT_URL: aws.url },
    changes: 0,
    counts: atFirst,
    changeAll() {
      aws.calls.length = 0;
      accounts.counts = countsAfter(++accounts.changes, atFirst);
      for (const fleet of fleets) change(fleet, accounts.changes);
    },
    close: () => aws.close(),
  };
  return accounts;
}

/** Every account has one snapshot for each round, and exactly the findings that were caused. */
async function verifyAccounts(
  { query }: Watcher,
  program: Program,
  { changes, counts: expected }: Accounts,
): Promise<void> {
  const rows = await query(`SELECT counts, "snapshotSeq", failures, "blindSpots" FROM ${program.accounts}`);
  assert.equal(rows.length, ACCOUNTS);
  for (const { counts, ...row } of rows)
    assert.deepEqual([JSON.parse(counts), row], [expected, { snapshotSeq: changes + 1, failures: 0, blindSpots: [] }]);
}

/** A message that is sent again after a kill has the same id, and is no second alert. */
function verifyAlerts(messages: (Alert & { id: string })[], rounds: number): void {
  const distinct = [...new Map(messages.map((message) => [message.id, message])).values()];
  const byAccount = groupBy(distinct, ({ account }) => account?.id);
  assert.equal(byAccount.size, ACCOUNTS);
  for (const own of byAccount.values()) {
    assert.deepEqual(
      own.map(({ event }) => event),
      ["baseline", ...Array(rounds).fill("findings")],
    );
    const told = own.flatMap(({ findings }) => findings.map(({ id }) => id));
    assert.equal(unique(told).length, told.length, "A finding was alerted twice.");
  }
  console.error(`${distinct.length} alerts, of which ${messages.length - distinct.length} were sent again.`);
}

export interface Installation {
  admin: Client;
  database: Watcher;
  workers: Workers;
  /** Scans every account, checks what was found and alerted, and gives the milliseconds. */
  round(name: string, meanwhile?: () => Promise<void>): Promise<number>;
  close(): Promise<void>;
}

export async function install(program: Program, accounts: Accounts): Promise<Installation> {
  const messages: (Alert & { id: string })[] = [];
  const webhook = await listen((_request, body, response) => {
    messages.push(JSON.parse(String(body)));
    response.end();
  });
  const env = { ...(await freshPlace("postgres")), ...accounts.env };
  const server = await startServer({ ...env, FLEETDIFF_SCANS_AT_ONCE: "0" }, program.command);
  const admin = await server.admin();
  await admin.call("POST /channels", {
    kind: "webhook",
    name: "all",
    secret: "a signing secret for tests",
    url: webhook.url,
    minSeverity: "info",
  });
  await pLimit(4).map(accounts.fleets, (fleet) => addWithState(admin, fleet));
  const database = await watchDatabase(env.DATABASE_URL, program);
  const workers = new Workers({ ...env, FLEETDIFF_LOG_LEVEL: "warn" }, program);
  const meter = await roundMeter(server, workers, database);

  return {
    admin,
    database,
    workers,
    async round(name, meanwhile) {
      const ms = await meter.measure(`${program.name}, ${name}`, async () => {
        // A new account is due already.
        if (workers.running.length === 0) for (const _worker of [1, 2]) workers.start();
        else await database.startRound();
        await meanwhile?.();
        await database.settle(1000);
      });
      await verifyAccounts(database, program, accounts);
      verifyAlerts(messages, accounts.changes);
      return ms;
    },
    async close() {
      await Promise.all([workers.stop(), server.stop(), database.close()]);
      webhook.close();
    },
  };
}
