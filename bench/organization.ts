// Many accounts through three rounds, of which a killed worker cuts one short, and then the pages over them.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { freshPlace } from "@/tests/support/database";
import { startServer } from "@/tests/support/program";
import { addWithState } from "./installation";
import { ACCOUNTS, type Installation, install, startAccounts } from "./many-accounts";
import { THIS_PROGRAM } from "./programs";
import type { Result } from "./result";
import { pageResults, ROUNDS, visitInTurn, visitorOf, WARM_UP } from "./visits";

async function killMidway({ database, workers }: Installation, round: number): Promise<void> {
  const done = `SELECT FROM "AccountStatus" WHERE "snapshotSeq" > ${round} HAVING count(*) >= ${ACCOUNTS / 2}`;
  while ((await database.query(done)).length === 0) await setTimeout(500);
  await workers.killOne();
  workers.start();
}

export async function* organization(): AsyncIterable<Result> {
  const accounts = await startAccounts();
  const large = await install(THIS_PROGRAM, accounts);
  await large.round("first round");
  accounts.changeAll();
  await large.round("changes");
  accounts.changeAll();
  await large.round("changes, and a worker is killed", () => killMidway(large, accounts.changes));
  const [retried] = await large.database.query(`SELECT count(*)::int FROM "Scan" WHERE attempt > 1`);
  assert.ok(retried?.count > 0, "The kill must have cut scans off.");
  console.error(`${retried?.count} scans were cut off, and taken up again.`);
  await large.workers.stop();

  const small = await startServer({ ...(await freshPlace("postgres")), ...accounts.env });
  const admin = await small.admin();
  for (const fleet of accounts.fleets.slice(0, 2)) await addWithState(admin, fleet);
  await admin.settle();
  await large.database.query("VACUUM ANALYZE");
  const [few, many] = [await visitorOf(admin), await visitorOf(large.admin)];

  await visitInTurn(WARM_UP, few, many);
  await visitInTurn(ROUNDS, few, many);
  yield* pageResults(`at ${ACCOUNTS.toLocaleString("en-US")} accounts, against 2`, many.take(), few.take(), 2);

  await Promise.all([large.close(), small.stop()]);
  accounts.close();
}
