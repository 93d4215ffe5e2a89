// Scheduled rounds in which nothing has changed, on a running server, against the same calls made by the SDK alone.

import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { RegionApi } from "@/lib/aws/calls";
import { demandsOfEveryScan } from "@/lib/engine/housekeeping/demands";
import { stateIn } from "@/lib/inputs/workspaces";
import { readLive } from "@/lib/pipeline/read-live";
import { bytesOf, type Fleet } from "@/lib/samples/fleet";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { freshPlace } from "@/tests/support/database";
import { OFFLINE, offlineEnv } from "@/tests/support/env";
import { REGION } from "@/tests/support/fleets";
import { startServer } from "@/tests/support/program";
import type { BareRound } from "./bare-listings";
import { accountNumber, runningFleetOf } from "./fleets";
import { addWithState, roleIn, watchDatabase } from "./installation";
import { countQueries, cpuMsOf, pidOfPostgres } from "./meters";
import { startReplay } from "./replay";
import type { Result } from "./result";
import { median } from "./result";

const ACCOUNTS = 60;
const [WARM_UP, ROUNDS] = [2, 5];

/** The calls that reading this account takes, pages and all. */
async function callsFor(fleet: Fleet): Promise<BareRound["calls"][number]> {
  const calls: BareRound["calls"][number] = [];
  const { send } = RegionApi.prototype;
  RegionApi.prototype.send = function noted(service, call, input, ...rest) {
    calls.push([service, call, input]);
    return send.call(this, service, call, input, ...rest);
  };
  const workspaces = [{ id: "main", state: stateIn({ name: "main", bytes: bytesOf(fleet.state()) }) }];
  await readLive({
    access: { roleArn: roleIn(fleet.account) },
    regions: [REGION],
    scope: "account",
    workspaces,
    moreDemands: demandsOfEveryScan,
  });
  RegionApi.prototype.send = send;
  return calls;
}

export async function* unchanged(): AsyncIterable<Result> {
  const accounts = Array.from({ length: ACCOUNTS }, (_, at) => runningFleetOf(accountNumber(at), 300));
  const fleets = accounts.map(({ fleet }) => fleet);
  const aws = await startStandIn(fleets);
  const replay = await startReplay(aws.url);
  const env = { AWS_ENDPOINT_URL: replay.url };
  Object.assign(process.env, OFFLINE, env);

  const place = await freshPlace("postgres");
  const counter = await countQueries(place.DATABASE_URL ?? "");
  const server = await startServer({ ...place, ...env, DATABASE_URL: counter.url });
  const [admin, database, postgres] = [
    await server.admin(),
    await watchDatabase(place.DATABASE_URL),
    await pidOfPostgres(),
  ];
  for (const fleet of fleets) await addWithState(admin, fleet);
  await database.settle();

  const round: BareRound = {
    region: REGION,
    atOnce: 20,
    roles: fleets.map(({ account }) => roleIn(account)),
    calls: [],
  };
  for (const fleet of fleets) round.calls.push(await callsFor(fleet));
  const bare = fork(".cache/bare-listings.mjs", { env: offlineEnv(env) });

  const ended = once(bare, "exit");

  const costs = { own: [] as number[], bare: [] as number[], queries: [] as number[] };
  const usage = (): number => cpuMsOf(server.child.pid) + cpuMsOf(postgres);
  const evaluations = (): Promise<unknown> =>
    database.query(`SELECT sum("evaluatedVersion")::int FROM "AccountStatus"`);
  const evaluated = await evaluations();
  for (let times = 0; times < WARM_UP + ROUNDS; times++) {
    const before = { own: usage(), queries: counter.queries, calls: replay.calls };
    await database.startRound();
    await database.settle();
    costs.own.push((usage() - before.own) / ACCOUNTS);
    costs.queries.push((counter.queries - before.queries) / ACCOUNTS);

    const [ownCalls, bareBefore] = [replay.calls - before.calls, cpuMsOf(bare.pid)];
    bare.send(round);
    assert.deepEqual((await Promise.race([once(bare, "message"), ended]))[0], "done");
    costs.bare.push((cpuMsOf(bare.pid) - bareBefore) / ACCOUNTS);
    assert.equal(replay.calls - before.calls, 2 * ownCalls, "Both sides must make as many calls.");
  }

  assert.deepEqual(await evaluations(), evaluated, "No account may have been evaluated.");
  for (const { fleet, counts } of accounts) {
    const account = await admin.call(`GET /accounts/${fleet.account}`);
    assert.deepEqual([account.counts, account.doubts, account.snapshotSeq], [counts, [], 1 + WARM_UP + ROUNDS]);
  }
  bare.kill();
  await Promise.all([server.stop(), database.close()]);
  for (const each of [counter, replay, aws]) each.close();

  const typical = (values: number[]): number => median(values.slice(WARM_UP));
  const work = "An unchanged scan of 300 resources";
  yield {
    work: `${work}: queries, with the queue's`,
    unit: "queries",
    measured: typical(costs.queries),
    against: 20,
    target: { atMost: 1 },
  };
  yield {
    work: `${work}: CPU with PostgreSQL's, against the bare SDK's`,
    unit: "ms",
    measured: typical(costs.own),
    against: typical(costs.bare),
    target: { atMost: 1.5 },
  };
}
