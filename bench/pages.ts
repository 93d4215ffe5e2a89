// Pages while scans are stored without pause, against the same pages of an idle server.

import { startStandIn } from "@/tests/support/aws-stand-in";
import { DATABASES } from "@/tests/support/database";
import { ACCOUNT } from "@/tests/support/fleets";
import { type Client, startServer } from "@/tests/support/program";
import { groupsOf, runningFleetOf } from "./fleets";
import { installationOf, liveThroughHistory, RESOURCES_EACH } from "./history";
import { addWithState } from "./installation";
import { startReplay } from "./replay";
import type { Result } from "./result";
import { pageResults, ROUNDS, visitInTurn, visitorOf, WARM_UP } from "./visits";

const ACCOUNTS = 20;

export async function* pages(): AsyncIterable<Result> {
  const backup = await liveThroughHistory();
  const { fleet } = runningFleetOf(ACCOUNT, RESOURCES_EACH);
  const aws = await startStandIn([fleet]);
  const replay = await startReplay(aws.url);
  /** Every group differs from the scan before, so each scan writes versions, findings and resources. */
  async function scanAnew(admin: Client): Promise<void> {
    replay.tape = 1 - replay.tape;
    for (const group of groupsOf(fleet)) group.aws.MaxSize = 6 + replay.tape;
    await admin.scan(ACCOUNT);
  }

  for (const kind of DATABASES) {
    const server = await startServer({
      ...(await installationOf(backup, kind, ACCOUNTS)),
      AWS_ENDPOINT_URL: replay.url,
    });
    const admin = await server.admin();
    await addWithState(admin, fleet);
    for (const _tape of [0, 1]) await scanAnew(admin);
    const visitor = await visitorOf(admin);
    // A new installation also prunes and vacuums meanwhile.
    await visitInTurn(WARM_UP, visitor);
    await visitInTurn(ROUNDS, visitor);
    const idle = visitor.take();

    let [isVisiting, scanned] = [true, 0];
    const scanning = (async (): Promise<void> => {
      for (; isVisiting; scanned++) await scanAnew(admin);
    })();
    await visitInTurn(ROUNDS, visitor);
    isVisiting = false;
    await scanning;
    console.error(`${scanned} scans were stored meanwhile.`);
    yield* pageResults(`during scans, against idle: ${kind}`, visitor.take(), idle, 3);
    await server.stop();
  }
  replay.close();
  aws.close();
}
