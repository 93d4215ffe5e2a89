// When a scan asks for an instance's user data again, and when it keeps the last answer.

import { afterAll, afterEach, expect, it, vi } from "vitest";
import { addInstance } from "@/lib/samples/machines";
import { startWatch } from "../support/watch";

const { store, services, aws, account, close } = await startWatch();
afterAll(close);
afterEach(() => Object.assign(aws, { answers: {} }));
const run = vi.spyOn(services, "run");

const [SCRIPT, OTHER] = ["echo planted-one\n", "echo planted-two\n"];

/** Two instances whose user data is in sync, and has been scanned. Only `bastion` is changed. */
async function withInstances() {
  const live = { script: SCRIPT, refusal: undefined, afterListing: () => {} };
  let [bastion, other] = [];
  aws.answers.DescribeInstanceAttribute = ({ input: { InstanceId } }) => {
    if (InstanceId !== bastion.aws.InstanceId) return { InstanceId, UserData: { Value: btoa(SCRIPT) } };
    live.afterListing();
    return live.refusal ?? { InstanceId, UserData: { Value: btoa(live.script) } };
  };
  const watched = await account({}, ({ fleet }) => {
    [bastion, other] = [addInstance(fleet, "bastion"), addInstance(fleet, "other")];
    for (const each of [bastion, other]) {
      each.state.user_data = SCRIPT;
      each.aws.LaunchTime = "2026-01-01T00:00:00.000Z";
    }
  });
  let starts = 0;
  function become(Name) {
    bastion.aws.State = { Name };
    if (Name === "pending") bastion.aws.LaunchTime = new Date(Date.UTC(2026, 1, ++starts)).toISOString();
  }
  function restartWith(script) {
    live.script = script;
    become("pending");
    become("running");
  }
  async function scan() {
    aws.calls = [];
    run.mockClear();
    await watched.scan();
    return {
      asked: aws.calls.filter(({ action }) => action === "DescribeInstanceAttribute").length,
      isEvaluated: run.mock.settledResults.some(({ value }) => value.engineVersion),
      drift: (await watched.alarms()).map(({ attribute }) => attribute),
    };
  }
  return { ...watched, live, bastion, become, restartWith, scan };
}

it("asks nothing of a running instance, whatever else changes, and keeps only keyed digests", async () => {
  const { id, web, bastion, scan, upload } = await withInstances();
  expect(await scan()).toEqual({ asked: 0, isEvaluated: false, drift: [] });
  web.group.aws.MaxSize = 9;
  expect(await scan()).toEqual({ asked: 0, isEvaluated: true, drift: ["max_size"] });
  expect(await scan()).toEqual({ asked: 0, isEvaluated: false, drift: ["max_size"] });
  web.group.state.max_size = 9;
  bastion.state.user_data = OTHER;
  await upload();
  expect(await scan()).toMatchObject({ asked: 0, drift: ["user_data"] });

  const { demanded } = await store.db.lastScan.findUnique({ where: { accountId: id } });
  const kept = JSON.parse(demanded).flatMap(({ lasting = [] }) => lasting.map(({ item }) => item.UserData));
  expect(kept).toMatchObject([{ keyed: true }, { keyed: true }]);
  expect(demanded).not.toMatch(new RegExp(`planted|${btoa(SCRIPT)}|[0-9a-f]{40}`));
});

it("asks in every scan while it is not running, and once after it has started", async () => {
  const { live, become, scan } = await withInstances();
  become("stopping");
  expect(await scan()).toMatchObject({ asked: 1, drift: [] });
  become("stopped");
  await scan();
  expect(await scan()).toEqual({ asked: 1, isEvaluated: false, drift: [] });
  live.script = OTHER;
  expect(await scan()).toMatchObject({ asked: 1, drift: ["user_data"] });
  become("pending");
  expect(await scan()).toMatchObject({ asked: 1 });
  become("running");
  expect(await scan()).toMatchObject({ asked: 1 });
  expect(await scan()).toEqual({ asked: 0, isEvaluated: false, drift: ["user_data"] });
});

it("sees a stop, a change and a start between two scans, and in the middle of one", async () => {
  const { live, restartWith, scan } = await withInstances();
  restartWith(OTHER);
  expect(await scan()).toMatchObject({ asked: 1, drift: ["user_data"] });

  restartWith(OTHER);
  live.afterListing = vi.fn().mockImplementationOnce(() => restartWith(SCRIPT));
  await scan();
  expect(await scan()).toMatchObject({ asked: 1, drift: [] });
  expect(await scan()).toMatchObject({ asked: 0, drift: [] });
});

it("keeps neither a refusal nor the answer before it", async () => {
  const { live, restartWith, scan, summary } = await withInstances();
  restartWith(OTHER);
  live.refusal = "UnauthorizedOperation";
  await scan();
  expect(await scan()).toMatchObject({ asked: 1, drift: [] });
  expect(JSON.stringify((await summary()).gaps)).toContain("ec2:DescribeInstanceAttribute");
  live.refusal = undefined;
  expect(await scan()).toMatchObject({ asked: 1, drift: ["user_data"] });
});

it("asks again without proof: no launch time, no listing, or a last scan that left no answers", async () => {
  const { id, bastion, scan } = await withInstances();
  const where = { accountId: id };
  const demands = JSON.parse((await store.db.lastScan.findUnique({ where })).demanded);
  const demanded = JSON.stringify(demands.map(({ kind, region, ids }) => ({ kind, region, ids })));
  await store.db.lastScan.update({ where, data: { demanded, digest: "of an earlier release" } });
  expect([(await scan()).asked, (await scan()).asked]).toEqual([2, 0]);

  delete bastion.aws.LaunchTime;
  expect([(await scan()).asked, (await scan()).asked]).toEqual([1, 1]);
  aws.answers.DescribeInstances = () => "UnauthorizedOperation";
  expect(await scan()).toMatchObject({ asked: 2 });
});
