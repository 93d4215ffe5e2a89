// From the request to the stored findings, on a running server.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { bytesOf } from "@/lib/jobs/samples/fleet";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { DATABASES, freshPlace } from "@/tests/support/database";
import { REGION } from "@/tests/support/fleets";
import { type Client, startServer } from "@/tests/support/program";
import { accountNumber, fleetOf, LATENCY_MS } from "./fleets";
import { startReplay } from "./replay";
import { median, type Result } from "./result";

/** The second is a guess at what AWS takes to answer with a page of a hundred groups. */
const LATENCIES_MS = [LATENCY_MS, 500];
const ROUNDS = 3;

async function timed(admin: Client, route: string): Promise<number> {
  const started = performance.now();
  await admin.call(route);
  while ((await admin.call("GET /totals")).busy) await setTimeout(40);
  const ms = performance.now() - started;
  // CloudTrail is asked after the findings are stored, and must not run into the next round.
  await setTimeout(2000);
  return ms;
}

export async function* scans(): AsyncIterable<Result> {
  const accounts = Array.from({ length: 20 }, (_, at) => fleetOf(accountNumber(at), 300));
  const aws = await startStandIn(accounts.map(({ fleet }) => fleet));
  const replay = await startReplay(aws.url);
  for (const kind of DATABASES) {
    replay.latencyMs = 0;
    const server = await startServer({ ...(await freshPlace(kind)), AWS_ENDPOINT_URL: replay.url });
    const admin = await server.admin();
    for (const { fleet } of accounts) {
      const { account: id } = fleet;
      await admin.call("POST /accounts", { id, name: id, regions: [REGION], roleArn: `arn:aws:iam::${id}:role/read` });
      await admin.call(`POST /states?name=${id}`, bytesOf(fleet.state()));
    }
    await admin.settle();
    await timed(admin, "POST /scans");
    for (const latency of LATENCIES_MS) {
      replay.latencyMs = latency;
      const [one, all]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        one.push(await timed(admin, `POST /accounts/${accountNumber(0)}/scans`));
        all.push(await timed(admin, "POST /scans"));
      }
      const work = `Scanning 20 accounts of 300 resources, against one: ${kind}, ${latency} ms a call`;
      yield { work, unit: "ms", measured: median(all), against: median(one), target: { atMost: 4 } };
    }
    for (const { fleet, counts } of accounts) {
      const account = await admin.call(`GET /accounts/${fleet.account}`);
      assert.deepEqual([account.counts, account.doubts], [counts, []]);
    }
    await server.stop();
  }
  replay.close();
  aws.close();
}
