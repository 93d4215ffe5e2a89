import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { bytesOf } from "@/lib/jobs/samples/fleet";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { DATABASES } from "@/tests/support/database";
import { ACCOUNT, REGION } from "@/tests/support/fleets";
import { type Client, startServer } from "@/tests/support/program";
import { accountNumber, fleetOf, groupsOf } from "./fleets";
import { installationOf, liveThroughHistory, RESOURCES_EACH } from "./history";
import { startReplay } from "./replay";
import { percentile, type Result } from "./result";

const PAGES = ["Overview", "Findings", "Search", "Resource"] as const;
type Timings = Record<(typeof PAGES)[number], number[]>;
const [WARM_UP, ROUNDS] = [40, 150];

/** Visits each page once, and gives the times. Every answer must hold what was asked for. */
async function visitorOf(admin: Client): Promise<{ visit(): Promise<void>; timings: Timings }> {
  const account = accountNumber(1);
  const [{ resourceKey, awsId }] = (await admin.call(`GET /findings?account=${account}`)).items;
  const routes = {
    Overview: ["//", `team-${accountNumber(0)}`],
    Findings: ["//findings", "drift"],
    Search: [`/search?q=${awsId}`, awsId],
    Resource: [`//accounts/${account}/resource?key=${encodeURIComponent(resourceKey)}`, awsId],
  };
  const timings: Timings = { Overview: [], Findings: [], Search: [], Resource: [] };
  async function visit(): Promise<void> {
    for (const page of PAGES) {
      const [path, expected] = routes[page];
      const started = performance.now();
      const response = await admin.send(`GET ${path}`);
      const text = await response.text();
      timings[page].push(performance.now() - started);
      assert.ok(response.ok && text.includes(expected), `${page} lacks ${expected}.`);
    }
  }
  return { visit, timings };
}

function takeP95(timings: Timings): Record<keyof Timings, number> {
  const taken = PAGES.map((page) => [page, percentile(timings[page].splice(0), 0.95)]);
  return Object.fromEntries(taken);
}

export async function* pages(): AsyncIterable<Result> {
  const backup = await liveThroughHistory();
  const { fleet } = fleetOf(ACCOUNT, RESOURCES_EACH);
  const aws = await startStandIn([fleet]);
  const replay = await startReplay(aws.url);
  /** Every group differs from the scan before, so each scan writes versions, findings and resources. */
  async function scanAnew(admin: Client): Promise<void> {
    replay.tape = 1 - replay.tape;
    for (const group of groupsOf(fleet)) group.aws.MaxSize = 6 + replay.tape;
    await admin.scan(ACCOUNT);
  }

  for (const kind of DATABASES) {
    const places = [await installationOf(backup, kind, 2), await installationOf(backup, kind, 200)];
    const servers = await Promise.all(places.map((place) => startServer({ ...place, AWS_ENDPOINT_URL: replay.url })));
    const [smallAdmin, admin] = (await Promise.all(servers.map((server) => server.admin()))) as [Client, Client];
    const [small, large] = [await visitorOf(smallAdmin), await visitorOf(admin)];
    // A new installation prunes and vacuums as it starts.
    await setTimeout(20_000);
    const visitBoth = async (
      rounds: number,
    ): Promise<[few: ReturnType<typeof takeP95>, many: ReturnType<typeof takeP95>]> => {
      for (let round = 0; round < rounds; round++) for (const { visit } of [small, large]) await visit();
      return [takeP95(small.timings), takeP95(large.timings)];
    };
    await visitBoth(WARM_UP);
    const [few, idle] = await visitBoth(ROUNDS);
    for (const page of PAGES)
      yield {
        work: `${page}, p95 at 200 accounts against 2: ${kind}`,
        unit: "ms",
        measured: idle[page],
        against: few[page],
        target: { atMost: 2 },
      };

    await admin.call("POST /accounts", { name: "busy", regions: [REGION] });
    await admin.call("POST /states?name=busy", bytesOf(fleet.state()));
    for (const _tape of [0, 1]) await scanAnew(admin);
    let [isVisiting, scanned] = [true, 0];
    const scanning = (async (): Promise<void> => {
      for (; isVisiting; scanned++) await scanAnew(admin);
    })();
    for (let round = 0; round < ROUNDS; round++) await large.visit();
    isVisiting = false;
    await scanning;
    console.error(
      `${scanned} scans were stored meanwhile. The slowest page took ${Math.round(Math.max(...Object.values(large.timings).flat()))} ms.`,
    );
    const busy = takeP95(large.timings);
    for (const page of PAGES)
      yield {
        work: `${page}, p95 while scans are stored against idle: ${kind}`,
        unit: "ms",
        measured: busy[page],
        against: idle[page],
        target: { atMost: 3 },
      };
    await Promise.all(servers.map((server) => server.stop()));
  }
  replay.close();
  aws.close();
}
