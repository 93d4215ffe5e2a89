// What real AWS does and the emulator does not, on a stand-in.

import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { collect } from "@/lib/aws/collect";
import { policyAs } from "@/lib/aws/policy";
import { testAccess } from "@/lib/aws/probe";
import { readWorkspaces } from "@/lib/inputs/workspaces";
import { check } from "@/lib/pipeline/check";
import { readLive } from "@/lib/pipeline/read-live";
import { bytesOf } from "@/lib/samples/fleet";
import { startStandIn } from "../support/aws-stand-in";
import { refuse } from "../support/aws-wire";
import { ACCOUNT, addLaterTypes, aFleet, REGION } from "../support/fleets";
import { startProxy } from "../support/proxy";

let made: ReturnType<typeof aFleet>;
let aws: Awaited<ReturnType<typeof startStandIn>>;
let proxy: Awaited<ReturnType<typeof startProxy>>;

beforeEach(async () => {
  made = aFleet();
  aws = await startStandIn([made.fleet]);
  proxy = await startProxy(aws.url);
  vi.stubEnv("AWS_ENDPOINT_URL", proxy.url);
});
afterEach(() => {
  vi.unstubAllEnvs();
  aws.close();
  proxy.close();
});

function refusing(action, code, message = code) {
  proxy.fault = (call, response) => action.test(call.action) && !refuse(response, call, code, 400, message);
}

async function checked() {
  const files = (async function* () {
    yield { name: "main.tfstate", bytes: bytesOf(made.fleet.state()) };
  })();
  const question = { workspaces: (await readWorkspaces(files, undefined)).workspaces, scope: "state" };
  const inventory = await readLive({ ...question, access: {}, regions: [REGION] });
  const { head, findings } = check({ ...question, inventory, now: new Date() }, [], []);
  return [head.status, ...findings.map(({ rule }) => rule)];
}

it("names sts:TagSession when that is what was refused, and prints a role that allows it", async () => {
  refusing(/AssumeRole/, "AccessDenied", "User: pod is not authorized to perform: sts:TagSession on resource: role");
  const access = { roleArn: `arn:aws:iam::${ACCOUNT}:role/read` };
  await expect(collect({ access, regions: [REGION] })).rejects.toThrow(/^sts:TagSession was refused.*Pod Identity/);
  const { Statement } = JSON.parse(policyAs("cloudformation")).Resources.Role.Properties.AssumeRolePolicyDocument;
  expect(Statement.map(({ Action, Condition }) => [Action, Boolean(Condition)])).toEqual([
    ["sts:AssumeRole", true],
    ["sts:TagSession", false],
  ]);
});

it("passes the access test when AWS rejects each made-up id in its own way", async () => {
  const answers = {
    DescribeLifecycleHooks: ["ValidationError", "Group fleetdiff-access-test not found"],
    DescribeInstanceRefreshes: ["ValidationError", "AutoScalingGroup name not found"],
    DescribeInstanceAttribute: ["InvalidInstanceID.Malformed"],
    DescribeImageAttribute: ["InvalidAMIID.NotFound"],
    DescribeSnapshotAttribute: ["InvalidSnapshot.NotFound"],
    DescribeFleetHistory: ["DryRunOperation"],
    DescribeSpotFleetRequestHistory: ["UnsupportedOperation", "It is not available in this region."],
    DescribeKey: ["NotFoundException"],
    ListNodegroups: ["ResourceNotFoundException"],
  };
  proxy.fault = (call, response) => {
    const [code, message] = answers[call.action] ?? [];
    return code && !refuse(response, call, code, 400, message);
  };
  const { calls } = await testAccess({}, [REGION]);
  expect(calls.filter(({ status }) => status !== "allowed")).toEqual([]);
  expect(calls.map(({ action }) => action)).not.toContain("ec2:DescribeInstanceAttribute");
});

it("takes a region without Spot Fleet to have no such fleets", async () => {
  refusing(
    /DescribeSpotFleetRequests/,
    "UnsupportedOperation",
    "The functionality you requested is not available in this region.",
  );
  const { listings } = await collect({ access: {}, regions: [REGION] });
  expect(listings.find(({ kind }) => kind === "fleets")).toMatchObject({ status: "whole", items: [] });
});

it("asks each group for its activities where the region's listing has no end", async () => {
  aws.answers.DescribeScalingActivities = ({ input }) =>
    input.AutoScalingGroupName ? undefined : { Activities: [], NextToken: `${input.NextToken}+` };
  const { listings } = await collect({ access: {}, regions: [REGION] });
  expect(listings.find(({ kind }) => kind === "activities").status).toBe("whole");
  const asked = aws.calls.filter(({ action }) => action === "DescribeScalingActivities");
  expect(asked.flatMap(({ input }) => input.AutoScalingGroupName ?? []).sort()).toEqual(["api", "web"]);
});

it("looks for a provider of Managed Instances in its cluster", async () => {
  const { provider } = addLaterTypes(made);
  provider.state.cluster = "tasks";
  aws.answers.DescribeCapacityProviders = ({ input }) => ({
    capacityProviders: input.cluster === "tasks" ? [provider.aws] : [],
  });
  expect(await checked()).toEqual(["in-sync"]);
  aws.answers.DescribeCapacityProviders = () => ({ capacityProviders: [] });
  expect(await checked()).toEqual(["findings", "resource-missing"]);
});
