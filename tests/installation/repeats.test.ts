// What a scan leaves out when nothing has changed, and what it must not.

import { afterAll, afterEach, expect, it, vi } from "vitest";
import { stateIn } from "@/lib/inputs/workspaces";
import { runScan } from "@/lib/jobs/scan";
import { check } from "@/lib/pipeline/check";
import { readLive } from "@/lib/pipeline/read-live";
import { compareSnapshots } from "@/lib/questions/inspect";
import { bytesOf, encryptRoot } from "@/lib/samples/fleet";
import { addHook, addSchedule } from "@/lib/samples/group-parts";
import { removeAccount, updateAccount } from "@/lib/store/accounts/accounts";
import { sumOf } from "@/lib/store/accounts/counts";
import { getTotals, getTrend } from "@/lib/store/accounts/overview";
import { createChannel } from "@/lib/store/alerts/channels";
import { addIgnoreRules } from "@/lib/store/reviews/ignore-rules";
import { signOff } from "@/lib/store/reviews/sign-offs";
import { queueDueScans, queuedScans, queueScan } from "@/lib/store/snapshots/scans";
import { listSnapshots } from "@/lib/store/snapshots/snapshots";
import { DAY_MS } from "@/lib/store/store";
import { startWatch } from "../support/watch";

const { store, services, account, close } = await startWatch();
afterAll(close);
afterEach(() => vi.useRealTimers());
const run = vi.spyOn(services, "run");

async function evaluationsIn(work) {
  run.mockClear();
  await work();
  return run.mock.settledResults.filter(({ value }) => value.engineVersion).length;
}

const rowsOf = (accountId) => store.db.resourceVersion.count({ where: { accountId } });

it("evaluates nothing, yet leaves a snapshot to sign off, and alerts what has become due", async () => {
  await createChannel(
    store,
    { name: "all", accounts: [], teams: [], minSeverity: "info", reminders: false },
    { kind: "slack", url: "http://127.0.0.1:9/" },
  );
  const { id, web, scan, alerts, summary } = await account();
  web.group.aws.MaxSize = 9;
  expect(await evaluationsIn(scan)).toBe(1);
  expect(await alerts()).toMatchObject([{ event: "baseline" }]);
  expect(await evaluationsIn(scan)).toBe(0);
  expect(await alerts()).toMatchObject([{ event: "baseline" }, { event: "findings", total: 1 }]);
  expect(await summary()).toMatchObject({ snapshotSeq: 3, evaluating: false, counts: { drift: 1 } });
  expect(await signOff(store, [{ account: id }], "", "a reviewer")).toMatchObject([{ snapshotSeq: 3, open: 1 }]);
});

it("evaluates when a state or a setting has changed, though AWS has not", async () => {
  const { id, fleet, web, api, scan, upload, alarms } = await account();
  web.group.state.max_size = 7;
  fleet.forgotten.add(api.group);
  await upload();
  await scan();
  expect(await alarms()).toMatchObject([{ attribute: "max_size" }]);
  await updateAccount(store, id, { allStatesPresent: true });
  await scan();
  expect((await alarms()).map(({ verdict }) => verdict).sort()).toEqual(["drift", "unmanaged"]);
});

it("agrees with a fresh check about a hook that left its state", async () => {
  const hooks = [];
  const { fleet, scan, upload, alarms } = await account({ allStatesPresent: true }, (made) => {
    hooks.push(addHook(made.fleet, "web"), addHook(made.fleet, "web"));
    hooks[0].aws.LifecycleHookName = "by-hand";
    made.fleet.forgotten.add(hooks[0]);
  });
  async function verdictsAfterForgetting(hook) {
    fleet.forgotten.add(hook);
    await upload();
    await scan();
    const workspaces = [{ id: "main", state: stateIn({ name: "main", bytes: bytesOf(fleet.state()) }) }];
    const access = { roleArn: `arn:aws:iam::${fleet.account}:role/fleetdiff` };
    const inventory = await readLive({ workspaces, scope: "account", access, regions: [fleet.region] });
    const fresh = check({ workspaces, scope: "account", inventory, now: new Date() }, [], []).findings;
    return [await alarms(), fresh].map((findings) => findings.map(({ verdict }) => verdict));
  }
  expect(await verdictsAfterForgetting(hooks[0])).toEqual([["unmanaged"], ["unmanaged"]]);
  expect(await verdictsAfterForgetting(hooks[1])).toEqual([[], []]);
});

it("asks AWS about what a changed resource newly needs", async () => {
  const { fleet, web, scan, alarms } = await account();
  fleet.keyState = "Disabled";
  await scan();
  expect(await alarms()).toEqual([]);
  const before = structuredClone(web.launcher.state);
  encryptRoot(web.launcher);
  Object.assign(web.launcher.state, before);
  await scan();
  expect((await alarms()).map(({ rule }) => rule)).toContain("key-unusable");
});

it("keeps nothing of an instance that was replaced, and counts it as no change", async () => {
  const { id, web, scan } = await account();
  const before = await rowsOf(id);
  web.group.aws.Instances[0].InstanceId = "i-0123456789abcdef0";
  await scan();
  expect(await rowsOf(id)).toBe(before);
  expect((await listSnapshots(store, id, 1)).items[0]).toMatchObject({ seq: 2, changes: 0 });
  expect(await compareSnapshots(services, id, 1, 2)).toEqual([]);
});

it("keeps the day's totals equal to the sum of the accounts", async () => {
  const drifted = ({ web, api }) => [web, api].map(({ group }) => Object.assign(group.aws, { MaxSize: 9 }));
  const [one, other] = [await account({}, drifted), await account({}, drifted)];
  const steps = [
    () => addIgnoreRules(store, [{ account: one.id, address: "module.web.*", reason: "Known." }], "a reviewer"),
    () => other.fleet.deleted.add(other.web.profile) && other.scan(),
    () => removeAccount(store, other.id),
  ];
  for (const step of steps) {
    await step();
    const { day: _day, ...moved } = (await getTrend(store)).at(-1);
    const accounts = await store.db.accountStatus.findMany();
    expect(moved).toEqual(sumOf(accounts.map(({ counts }) => JSON.parse(counts))));
  }
});

it("runs a scan that is asked for before the schedule's, and calls only that one awaited", async () => {
  const [first, second] = [await account({ cron: "0 * * * *" }), await account({ cron: "0 * * * *" })];
  await store.db.account.updateMany({ where: { id: { in: [first.id, second.id] } }, data: { nextRunAt: new Date() } });
  await queueDueScans(store, new Date());
  expect(await getTotals(store)).toMatchObject({ busy: true, awaited: false });
  const asked = await queueScan(store, second.id);
  expect(await queuedScans(store)).toEqual({ urgent: [asked.id], scheduled: [(await first.summary()).scan.id] });
  expect(await getTotals(store)).toMatchObject({ busy: true, awaited: true });
});

it("shows each resource as it is after an evaluation that was cut off between its steps", async () => {
  const { id, fleet, scan } = await account({}, ({ fleet }) => {
    for (let at = 0; at < 40; at++) fleet.service(`more-${at}`);
  });
  const groups = fleet.pairs.filter(({ type }) => type === "aws_autoscaling_group");
  const drifting = () => store.db.resource.count({ where: { accountId: id, status: "drift" } });
  let steps = 0;
  const cutOff = { ...store, giveWay: async () => ++steps > 2 && Promise.reject(new Error("ECONNRESET")) };

  for (const { aws } of groups) aws.MaxSize = 9;
  await expect(runScan({ ...services, store: cutOff }, (await queueScan(store, id)).id)).rejects.toThrow();
  expect(await drifting()).toBe(30);
  for (const { aws } of groups) aws.MaxSize = 6;
  await scan();
  expect(await drifting()).toBe(0);
});

// Last, since it leaves totals for days that have not come.
it("evaluates when time alone changes a verdict, and not before", async () => {
  const end = new Date(Date.now() + 3 * DAY_MS).toISOString();
  const { scan, findings } = await account({}, ({ fleet }) => {
    const action = addSchedule(fleet, "web");
    action.state.end_time = end;
    fleet.deleted.add(action);
  });
  const rulesAfter = async (days) => {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * DAY_MS });
    return [await evaluationsIn(scan), (await findings()).map(({ rule }) => rule)];
  };
  expect(await rulesAfter(2)).toEqual([0, ["resource-missing"]]);
  expect(await rulesAfter(2)).toEqual([1, ["schedule-ended"]]);
});
