import assert from "node:assert/strict";
import { bytesOf } from "@/lib/jobs/samples/fleet";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { freshPlace, onPostgres } from "@/tests/support/database";
import { ACCOUNT, REGION } from "@/tests/support/fleets";
import { startServer } from "@/tests/support/program";
import { fleetOf } from "./fleets";
import type { Result } from "./result";

const REPEATS = 3;
const SNAPSHOT_TABLES = ["Snapshot", "ResourceVersion", "Blob"];

/** Rows, since files grow by whole pages. `onDisk` has the indexes too. */
async function bytesOfTables(url: string | undefined): Promise<{ snapshots: number; all: number; onDisk: number }> {
  const bytes = { snapshots: 0, all: 0, onDisk: 0 };
  for (const { tablename } of await onPostgres("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", url)) {
    const [size] = await onPostgres(
      `SELECT coalesce(sum(pg_column_size(t)), 0)::int AS rows, pg_total_relation_size('"${tablename}"')::int AS disk FROM "${tablename}" t`,
      url,
    );
    bytes.all += size?.rows;
    bytes.onDisk += size?.disk;
    if (SNAPSHOT_TABLES.includes(tablename)) bytes.snapshots += size?.rows;
  }
  return bytes;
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
  console.error(`With its state and evaluation, the first scan took ${first.onDisk - empty.onDisk} bytes on disk.`);
  yield {
    work: "All that an unchanged scan stores, against the first snapshot of 5,000 resources",
    unit: "bytes",
    measured: (last.all - first.all) / REPEATS,
    against: first.snapshots - empty.snapshots,
    target: { atMost: 0.01 },
  };
}
