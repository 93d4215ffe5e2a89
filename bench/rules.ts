// Two installations with the same open findings. In one, 1,100 rules hide as many more.

import assert from "node:assert/strict";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { freshPlace } from "@/tests/support/database";
import { ACCOUNT, manyServices } from "@/tests/support/fleets";
import { startServer } from "@/tests/support/program";
import { groupsOf } from "./fleets";
import { addWithState } from "./installation";
import type { Result } from "./result";
import { median } from "./result";

const [RULES, ADDED] = [1100, 40];

async function installationWith(
  rules: number,
): Promise<{ timeOfRule(at: number): Promise<number>; end(): Promise<void> }> {
  const fleet = manyServices(ACCOUNT, ADDED + RULES);
  const groups = groupsOf(fleet);
  for (const { aws } of groups.slice(0, ADDED + rules)) aws.MaxSize = 9;
  const aws = await startStandIn([fleet]);
  const server = await startServer({ ...(await freshPlace("postgres")), AWS_ENDPOINT_URL: aws.url });
  const admin = await server.admin();
  await addWithState(admin, fleet);
  await admin.settle();
  const ignore = (at: number): Promise<unknown> =>
    admin.call("POST /ignore-rules", { account: ACCOUNT, address: `${groups[at]?.module}.*`, reason: "Known." });
  // Both are asked as much beforehand, so that neither's code is better compiled.
  for (let at = 0; at < RULES; at++) await (at < rules ? ignore(ADDED + at) : admin.call("GET /totals"));

  return {
    async timeOfRule(at) {
      const started = performance.now();
      await ignore(at);
      return performance.now() - started;
    },
    async end() {
      const account = await admin.call(`GET /accounts/${ACCOUNT}`);
      assert.deepEqual([account.counts, account.ignored], [{}, ADDED + rules]);
      await server.stop();
      aws.close();
    },
  };
}

export async function* rules(): AsyncIterable<Result> {
  const [none, many] = [await installationWith(0), await installationWith(RULES)];
  const [alone, beside]: [number[], number[]] = [[], []];
  for (let at = 0; at < ADDED; at++) {
    alone.push(await none.timeOfRule(at));
    beside.push(await many.timeOfRule(at));
  }
  await Promise.all([none.end(), many.end()]);
  const work = "Adding an ignore rule beside 1,100, against none";
  yield { work, unit: "ms", measured: median(beside), against: median(alone), target: { atMost: 2 } };
}
