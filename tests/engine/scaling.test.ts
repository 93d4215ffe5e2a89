// "Why does it not scale?", asked of the built program.

import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { bytesOf } from "@/lib/samples/fleet";
import { startStandIn } from "../support/aws-stand-in";
import { asBytes, checkFiles } from "../support/cases";
import { ACCOUNT, addLaterTypes, aFleet, REGION } from "../support/fleets";
import { fleetdiff } from "../support/program";
import { askingOnce } from "../support/repeated-calls";
import { aScalingGroup, diagnosisOf, minutesBefore, scalingWhere } from "../support/scaling";
import { scratch } from "../support/scratch";

const healthy = () => scalingWhere(() => {});
const gapsIn = async (files, group = "web") => (await diagnosisOf(files, group)).head.notChecked.map(({ gap }) => gap);

describe("on saved files", () => {
  function ask(files) {
    const directory = scratch(Object.fromEntries(Object.entries(files).map(([name, each]) => [name, asBytes(each)])));
    return fleetdiff(["check", "--aws-json", `${directory}/aws`, "--group", "web"]);
  }

  it("shows the bounds and policies, and exits 2 while AlarmNotification is suspended", async () => {
    const { status, stdout } = await ask(scalingWhere(({ suspend }) => suspend("AlarmNotification")));
    expect(status).toBe(2);
    expect(stdout).toMatch(
      /\nBounds +minimum 2, maximum 6\nPolicy +cpu: Keeps ASGAverageCPUUtilization at 55. High alarm: OK. Low alarm: OK.\nSuspended +AlarmNotification\n/,
    );
  });

  it("exits 0 for a notice, and gives its fix", async () => {
    const { status, stdout } = await ask(scalingWhere(({ group }) => Object.assign(group, { MaxSize: 2 })));
    expect(status).toBe(0);
    expect(stdout).toMatch(/1 notice may say why it does not scale[\s\S]*Fix +Raise max_size/);
  });

  it("exits 3 without the alarms", async () => {
    const { "aws/alarms.json": _gone, ...files } = healthy();
    expect(await ask(files)).toMatchObject({
      status: 3,
      stdout: expect.stringContaining("cloudwatch:DescribeAlarms]"),
    });
  });

  it("leaves a plain check alone", async () => {
    const {
      "aws/alarms.json": _alarms,
      "aws/refreshes.json": _refreshes,
      ...files
    } = scalingWhere(({ suspend, policy }) => {
      suspend("AlarmNotification");
      policy.Enabled = false;
    });
    expect(await checkFiles(files, { scope: "state" })).toMatchObject({
      head: { status: "in-sync", notChecked: [] },
      findings: [],
    });
  });

  it.each([
    ["alarms", { MetricAlarms: [], Asked: ["another"] }, ["cloudwatch:DescribeAlarms"]],
    ["alarms", { MetricAlarms: [], NextToken: "more" }, ["cloudwatch:DescribeAlarms"]],
    ["refreshes", { InstanceRefreshes: [] }, []],
    ["refreshes", { InstanceRefreshes: [], Asked: ["api"] }, ["autoscaling:DescribeInstanceRefreshes"]],
    [
      "refreshes",
      { InstanceRefreshes: [{ InstanceRefreshId: "r-1", AutoScalingGroupName: "api", Status: "Successful" }] },
      ["autoscaling:DescribeInstanceRefreshes"],
    ],
  ])("takes %s saved as %j for no more than it says", async (name, content, gaps) => {
    const files = { ...healthy(), [`aws/${name}.json`]: content };
    expect([await gapsIn(files), (await diagnosisOf(files)).findings]).toEqual([gaps, []]);
  });

  it("says that it does not read a spot fleet's policies", async () => {
    const { id } = aFleet().batch.state;
    const target = { ResourceId: `spot-fleet-request/${id}`, MinCapacity: 1, MaxCapacity: 9 };
    const { head, findings } = await diagnosisOf(
      { ...healthy(), "aws/targets.json": { ScalableTargets: [target] } },
      id,
    );
    expect(findings).toEqual([]);
    expect(head.vitals).toMatchObject([{ minimum: 1, maximum: 9 }]);
    expect(head.vitals[0].policies).toBeUndefined();
    expect(head.notChecked).toMatchObject([
      { kind: "cannot-know", reason: expect.stringContaining("Application Auto") },
    ]);
  });

  it("does not say that an EC2 Fleet or a node group lacks a policy", async () => {
    const files = scalingWhere(addLaterTypes);
    for (const name of [addLaterTypes(aFleet()).training.state.id, "general"]) {
      const { head, findings } = await diagnosisOf(files, name);
      expect([head.status, head.vitals[0].policies, findings]).toEqual(["in-sync", undefined, []]);
    }
  });
});

describe("on AWS", () => {
  const FAR = "ap-south-1";
  let [home, far, aws] = [];
  beforeEach(async () => {
    [home, far] = [aScalingGroup(), aScalingGroup(aFleet(ACCOUNT, FAR))];
    aws = await startStandIn([home.fleet, far.fleet]);
  });
  afterEach(() => aws.close());
  const run = (...args) =>
    askingOnce(aws, () => fleetdiff(["check", ...args], { AWS_ENDPOINT_URL: aws.url, AWS_REGION: REGION }));
  const callsOf = (action) => aws.calls.filter((call) => call.action === action);

  it("looks in every enabled region, and tells namesakes apart", async () => {
    far.alarms.shift();
    const { status, stdout } = await run("--group", "web");
    expect(status).toBe(2);
    expect(stdout).toMatch(/web \(eu-west-1\)[\s\S]*web \(ap-south-1\)/);
    expect(stdout.match(/^BROKEN.*/gm)).toEqual([
      expect.stringMatching(/^BROKEN +web {2}ap-south-1 {2}\[alarm-dead\] {2}\w{16}$/),
    ]);
    expect(callsOf("DescribePolicies")).toHaveLength(2);
    expect(callsOf("DescribeAlarms").filter(({ input }) => !input.AlarmNames && !input.ActionPrefix)).toEqual([]);
    expect((await run("--group", "web", "--region", REGION)).status).toBe(0);
  });

  it("judges a new alarm and a refresh by the time of reading", async () => {
    const made = { StateValue: "INSUFFICIENT_DATA", StateReason: "Unchecked: Initial alarm creation" };
    Object.assign(home.high, made, { StateUpdatedTimestamp: Date.now() / 1000 - 60 });
    Object.assign(home.low, made, { StateUpdatedTimestamp: Date.now() / 1000 - 7200 });
    home.refresh({ StartTime: minutesBefore(300, Date.now()) });
    const { findings } = JSON.parse((await run("--group", "web", "--region", REGION, "--format", "json")).stdout);
    expect(findings.map(({ rule }) => rule).sort()).toEqual(["alarm-dead", "alarm-quiet", "refresh-stuck"]);
  });

  it.each([
    ["DescribeAlarms", REGION],
    ["DescribeInstanceRefreshes", REGION],
    ["DescribeRegions", REGION],
    ["DescribeAutoScalingGroups", FAR],
  ])("exits 3 when %s is refused in %s", async (action, region) => {
    aws.answers[action] = (call) => (call.region === region ? "AccessDenied" : undefined);
    expect(await run("--group", "web")).toMatchObject({ status: 3, stdout: expect.stringContaining(`:${action}]`) });
  });

  it("asks for no alarm, refresh or region in a plain check", async () => {
    home.fleet.forgotten.clear();
    const directory = scratch({ "main.tfstate": bytesOf(home.fleet.state()) });
    expect((await run("--state", `${directory}/main.tfstate`, "--scope", "account")).status).toBe(0);
    expect(["DescribeAlarms", "DescribeInstanceRefreshes", "DescribeRegions"].flatMap(callsOf)).toEqual([]);
  });
});
