// The emulator does not page as AWS does, so calls are counted on the stand-in.
import { bytesOf } from "@/lib/samples/fleet";
import { addInstance } from "@/lib/samples/machines";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { freshPlace } from "@/tests/support/database";
import { ACCOUNT, aFleet } from "@/tests/support/fleets";
import { fleetdiff, startServer } from "@/tests/support/program";
import { finds, fleetOf } from "./fleets";
import { addWithState, watchDatabase } from "./installation";
import type { Result } from "./result";

/** The most that AWS gives in one answer. The other listings of these fleets fit one page. */
const PAGE_SIZES = { groups: 100, configurations: 100, templates: 200, versions: 200, profiles: 1000, roles: 1000 };

async function count(resources: number): Promise<{ calls: number; furtherPages: number }> {
  const { fleet, counts } = fleetOf(ACCOUNT, resources);
  const aws = await startStandIn([fleet]);
  const check = ["check", "--state=-", "--scope=account", "--format=json"];
  finds(counts)((await fleetdiff(check, { AWS_ENDPOINT_URL: aws.url }, bytesOf(fleet.state()))).stdout);
  aws.close();
  const listings = fleet.listings();
  const pages = Object.entries(PAGE_SIZES).map(([name, size]) =>
    Math.ceil(Object.values(listings[name] ?? {}).flat().length / size),
  );
  return { calls: aws.calls.length, furtherPages: pages.reduce((sum, each) => sum + each - 1, 0) };
}

/** The calls of scheduled scans that follow the first, in an account with this many managed instances. */
async function laterScans(instances: number): Promise<{ unchanged: number; changed: number }> {
  const { fleet, web } = aFleet();
  for (let at = 0; at < instances; at++) addInstance(fleet, `host-${at}`).aws.LaunchTime = "2026-01-01T00:00:00Z";
  const [aws, place] = [await startStandIn([fleet]), await freshPlace("postgres")];
  const server = await startServer({ ...place, AWS_ENDPOINT_URL: aws.url });
  const database = await watchDatabase(place.DATABASE_URL);
  await addWithState(await server.admin(), fleet);
  await database.settle();
  async function callsOfScan(drifts: number): Promise<number> {
    aws.calls = [];
    await database.startRound();
    await database.settle();
    const open = await database.query(`SELECT FROM "Finding" WHERE status = 'open' AND verdict <> 'notice'`);
    if (open.length !== drifts) throw new Error(`The scan left ${open.length} findings, and not ${drifts}.`);
    // CloudTrail is asked about a new finding later, and by another job.
    const [scan] = await database.query(`SELECT max("finishedAt") AS "endedAt" FROM "Scan"`);
    return aws.calls.filter(({ at }) => at <= Number(scan?.endedAt)).length;
  }
  const unchanged = await callsOfScan(0);
  web.group.aws.MaxSize = 9;
  const changed = await callsOfScan(1);
  await database.close();
  await server.stop();
  aws.close();
  return { unchanged, changed };
}

export async function* calls(): AsyncIterable<Result> {
  const [small, large] = [await count(12), await count(5000)];
  yield {
    work: "Calls for 5,000 resources, against those for 12 and one for each further page",
    unit: "calls",
    measured: large.calls,
    against: small.calls + large.furtherPages,
    target: { atMost: 1 },
  };

  const [one, many] = [await laterScans(1), await laterScans(500)];
  // One call takes 200 volumes.
  const furtherPages = Math.ceil(500 / 200) - 1;
  const works = {
    unchanged: "Calls of an unchanged scan with 500 managed instances, against one instance and the further pages",
    changed: "The same after a small change",
  };
  for (const scan of ["unchanged", "changed"] as const)
    yield {
      work: works[scan],
      unit: "calls",
      measured: many[scan],
      against: one[scan] + furtherPages,
      target: { atMost: 1 },
    };
}
