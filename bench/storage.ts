import assert from "node:assert/strict";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { freshPlace } from "@/tests/support/database";
import { ACCOUNT } from "@/tests/support/fleets";
import { startServer } from "@/tests/support/program";
import { groupsOf, replaceInstances, runningFleetOf } from "./fleets";
import type { Watcher } from "./installation";
import { addWithState, watchDatabase } from "./installation";
import type { Result } from "./result";

const REPEATS = 10;

/** Rows, since files grow by whole pages. */
async function bytesOfRows({ query }: Watcher): Promise<number> {
  let bytes = 0;
  for (const { tablename } of await query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
    const [size] = await query(`SELECT coalesce(sum(pg_column_size(t)), 0)::int AS bytes FROM "${tablename}" t`);
    bytes += size?.bytes;
  }
  return bytes;
}

export async function* storage(): AsyncIterable<Result> {
  const { fleet, counts } = runningFleetOf(ACCOUNT, 300);
  const aws = await startStandIn([fleet]);
  const place = await freshPlace("postgres");
  const server = await startServer({ ...place, AWS_ENDPOINT_URL: aws.url });
  const [admin, database] = [await server.admin(), await watchDatabase(place.DATABASE_URL)];
  await addWithState(admin, fleet);
  await database.settle();

  const before = await bytesOfRows(database);
  for (const group of groupsOf(fleet).slice(0, REPEATS)) {
    replaceInstances(fleet, [group]);
    await database.startRound();
    await database.settle();
  }
  const after = await bytesOfRows(database);

  const account = await admin.call(`GET /accounts/${ACCOUNT}`);
  assert.deepEqual([account.snapshotSeq, account.counts, account.doubts], [REPEATS + 1, counts, []]);
  await Promise.all([server.stop(), database.close()]);
  aws.close();
  yield {
    work: "One instance replaced among 300: all that its scan adds, against 2 kB",
    unit: "bytes",
    measured: (after - before) / REPEATS,
    against: 2000,
    target: { atMost: 1 },
  };
}
