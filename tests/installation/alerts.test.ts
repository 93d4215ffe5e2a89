import { afterAll, describe, expect, it } from "vitest";
import { runScan } from "@/lib/jobs/scan";
import { remindOfReviews } from "@/lib/store/alerts/alerts";
import { createChannel, removeChannel } from "@/lib/store/alerts/channels";
import { listScans, queueDueScans, queuedScans } from "@/lib/store/snapshots/scans";
import { DAY_MS } from "@/lib/store/store";
import { startWatch } from "../support/watch";

const { store, services, aws, account, close } = await startWatch();
afterAll(close);

const channel = (routing) =>
  createChannel(
    store,
    { name: "channel", accounts: [], teams: [], minSeverity: "low", reminders: false, ...routing },
    { kind: "slack", url: "http://127.0.0.1:9" },
  );
await channel({});
const eventsOf = async ({ alerts }) => (await alerts()).map(({ event }) => event);

describe("alerts", () => {
  it("announce the baseline once, whatever it holds", async () => {
    const watched = await account({}, ({ fleet, web }) => fleet.deleted.add(web.profile));
    await watched.scan();
    await watched.scan();
    expect(await watched.alerts()).toMatchObject([{ event: "baseline", total: 2 }]);
  });

  it("come at once for a broken reference, and at the second sighting for drift, in one message", async () => {
    const watched = await account();
    const { web, api, scan, alerts } = watched;
    web.group.aws.MaxSize = 9;
    api.group.aws.MaxSize = 9;
    await scan();
    expect(await eventsOf(watched)).toEqual(["baseline"]);
    await scan();
    await scan();
    expect((await alerts()).slice(1)).toMatchObject([{ event: "findings", total: 2 }]);
    web.profile.aws.Roles = [];
    await scan();
    expect((await alerts()).slice(2)).toMatchObject([{ findings: [{ verdict: "broken" }] }]);
  });

  it("say once that scans keep failing", async () => {
    const watched = await account();
    aws.answers.AssumeRole = () => "AccessDenied";
    for (let times = 0; times < 5; times++) await watched.scan();
    aws.answers = {};
    expect(await eventsOf(watched)).toEqual(["baseline", "scans-failing"]);
  });

  it("are routed by account, team and severity", async () => {
    const { id, web, scan, alerts } = await account({ team: "Payments" });
    const hearing = [await channel({ accounts: [id] }), await channel({ teams: ["payments"] })];
    const deaf = [
      await channel({ accounts: ["999999999999"] }),
      await channel({ teams: ["search"] }),
      await channel({ minSeverity: "critical" }),
    ];
    web.group.aws.MaxSize = 9;
    await scan();
    await scan();
    const reached = (await alerts()).map(({ channelId }) => channelId);
    expect([...hearing, ...deaf].map((each) => reached.includes(each.id))).toEqual([true, true, false, false, false]);
    for (const each of [...hearing, ...deaf]) await removeChannel(store, each.id);
  });

  it("remind of a review once a period", async () => {
    const { id } = await account({}, ({ web }) => Object.assign(web.group.aws, { MaxSize: 9 }));
    const reminded = await channel({ accounts: [id], reminders: true });
    const counts = [];
    for (const days of [1, 8, 9, 16]) {
      await remindOfReviews(store, 7, new Date(Date.now() + days * DAY_MS));
      counts.push(await store.db.delivery.count({ where: { channelId: reminded.id } }));
    }
    expect(counts).toEqual([0, 1, 1, 2]);
  });

  it("stay silent through a week of autoscaling, EKS and ECS activity, and applies", async () => {
    const watched = await account({ allStatesPresent: true });
    const { fleet, web, api, scan, upload } = watched;
    const tag = (Key, Value) => ({ Key, Value, PropagateAtLaunch: true });
    for (let day = 1; day <= 7; day++) {
      for (const capacity of [5, 2 + (day % 3)]) {
        web.group.aws.DesiredCapacity = api.group.aws.DesiredCapacity = capacity;
        web.group.aws.Instances = Array.from({ length: capacity }, (_, at) => ({
          InstanceId: `i-${day}${at}`,
          LifecycleState: "InService",
          LaunchTemplate: web.group.aws.LaunchTemplate,
        }));
        await scan();
      }
      // EKS makes and owns a node group; ECS tags a group that it scales.
      const nodes = fleet.service(`eks-nodes-${day}`);
      for (const pair of Object.values(nodes)) fleet.forgotten.add(pair);
      nodes.group.aws.Tags = [tag("eks:cluster-name", "main"), tag("eks:nodegroup-name", `nodes-${day}`)];
      nodes.launcher.aws.LaunchTemplateName = `eks-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5${day}`;
      if (day === 2) api.group.aws.Tags.push(tag("AmazonECSManaged", ""));
      // An apply that a scan catches half-way.
      web.group.aws.MaxSize = 6 + day;
      const added = fleet.service(`service-${day}`);
      await scan();
      web.group.state.max_size = 6 + day;
      await upload();
      await scan();
      // And a destroy.
      for (const pair of Object.values(added)) fleet.deleted.add(pair);
      await scan();
      for (const pair of Object.values(added)) fleet.forgotten.add(pair);
      await upload();
    }
    await scan();
    expect(await watched.alarms()).toEqual([]);
    expect(await eventsOf(watched)).toEqual(["baseline"]);
  });
});

describe("a schedule", () => {
  it("catches up once after downtime, and never overlaps itself", async () => {
    const { id, summary } = await account({ cron: "0 * * * *", timeZone: "Europe/Berlin" });
    const hoursOn = (hours) => new Date(Number(first) + hours * 3_600_000 + 1000);
    const first = (await summary()).nextRunAt;
    await queueDueScans(store, hoursOn(-0.01));
    expect(await queuedScans(store)).toEqual([]);
    await Promise.all([queueDueScans(store, hoursOn(5)), queueDueScans(store, hoursOn(5))]);
    await queueDueScans(store, hoursOn(6));
    const [waiting, ...others] = await queuedScans(store);
    expect(others).toEqual([]);
    await Promise.all([runScan(services, waiting), runScan(services, waiting)]);
    expect((await listScans(store, id)).filter(({ trigger }) => trigger === "schedule")).toMatchObject([
      { status: "missed", missed: 1 },
      { status: "done", missed: 5 },
    ]);
    expect(await summary()).toMatchObject({ snapshotSeq: 2, nextRunAt: new Date(Number(hoursOn(7)) - 1000) });
  });
});
