import assert from "node:assert/strict";
import { bytesOf } from "@/lib/jobs/samples/fleet";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { freshPlace, onPostgres } from "@/tests/support/database";
import { ACCOUNT, REGION } from "@/tests/support/fleets";
import { startServer } from "@/tests/support/program";
import { fleetOf } from "./fleets";
import type { Result } from "./result";

/** Files grow by whole pages, so one snapshot's share is taken over many. */
const REPEATS = 20;
const SNAPSHOT_TABLES = ["Snapshot", "ResourceVersion", "Blob"];

/** Tables and indexes, without dead rows. */
async function bytesOfTables(url: string | undefined): Promise<{ snapshots: number; all: number }> {
  await onPostgres("VACUUM FULL", url);
  const tables = await onPostgres(
    "SELECT relname, pg_total_relation_size(relid)::int AS bytes FROM pg_stat_user_tables WHERE schemaname = 'public'",
    url,
  );
  const sum = (rows: typeof tables): number => rows.reduce((total, { bytes }) => total + bytes, 0);
  return { snapshots: sum(tables.filter(({ relname }) => SNAPSHOT_TABLES.includes(relname))), all: sum(tables) };
}

export async function* storage(): AsyncIterable<Result> {
  const { fleet, counts } = fleetOf(ACCOUNT, 5000);
  const aws = await startStandIn([fleet]);
  const place = await freshPlace("postgres");
  const server = await startServer({ ...place, AWS_ENDPOINT_URL: aws.url });
  const admin = await server.admin();
  await admin.call("POST /accounts", { name: "large", regions: [REGION] });
  const empty = await bytesOfTables(place.DATABASE_URL);
  await admin.call("POST /states?name=main", bytesOf(fleet.state()));
  await admin.settle();
  const first = await bytesOfTables(place.DATABASE_URL);
  for (let times = 0; times < REPEATS; times++) await admin.scan(ACCOUNT);
  const last = await bytesOfTables(place.DATABASE_URL);
  const account = await admin.call(`GET /accounts/${ACCOUNT}`);
  assert.deepEqual([account.snapshotSeq, account.counts], [REPEATS + 1, counts]);
  await server.stop();
  aws.close();
  console.error(`With its state and evaluation, the first scan stored ${first.all - empty.all} bytes.`);
  yield {
    work: "All that an unchanged scan stores, against the first snapshot of 5,000 resources",
    unit: "bytes",
    measured: (last.all - first.all) / REPEATS,
    against: first.snapshots - empty.snapshots,
    target: { atMost: 0.01 },
  };
}
