// The real SDK, through a faulty proxy, against a stand-in that speaks AWS's wire format.

import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { whoChanged } from "@/lib/aws/cloudtrail";
import { collect } from "@/lib/aws/collect";
import { readOnlyPolicy } from "@/lib/aws/policy";
import { enabledRegionsOf, testAccess } from "@/lib/aws/probe";
import { LISTINGS } from "@/lib/catalog/listings";
import { demandsOfDailyScan } from "@/lib/engine/housekeeping/demands";
import { readWorkspaces, stateIn } from "@/lib/inputs/workspaces";
import { check } from "@/lib/pipeline/check";
import { readAndJudge, readLive } from "@/lib/pipeline/read-live";
import { readEveryRegion } from "@/lib/pipeline/uses";
import { bytesOf, encryptRoot, Fleet } from "@/lib/samples/fleet";
import { addLeftovers } from "@/lib/samples/leftovers";
import { DISK_KEY } from "@/lib/samples/surroundings";
import { listen } from "@/tests/support/http";
import { startStandIn } from "../support/aws-stand-in";
import { answer, refuse } from "../support/aws-wire";
import { alarms, brief } from "../support/cases";
import { ACCOUNT, addLaterTypes, aFleet, REGION } from "../support/fleets";
import { creating, planWith } from "../support/plans";
import { startProxy } from "../support/proxy";
import { askingOnce } from "../support/repeated-calls";

let made: ReturnType<typeof aFleet>;
let fleets: Fleet[];
let aws: Awaited<ReturnType<typeof startStandIn>>;
let proxy: Awaited<ReturnType<typeof startProxy>>;

beforeEach(async () => {
  made = aFleet();
  fleets = [made.fleet];
  aws = await startStandIn(fleets);
  proxy = await startProxy(aws.url);
  vi.stubEnv("AWS_ENDPOINT_URL", proxy.url).stubEnv("AWS_MAX_ATTEMPTS", "2");
});
afterEach(() => {
  vi.unstubAllEnvs();
  aws.close();
  proxy.close();
});

async function checkLive({ group = undefined, access = {} } = {}) {
  const workspaces = group
    ? []
    : fleets.map((fleet) => ({
        id: fleet.region,
        state: stateIn({ name: fleet.region, bytes: bytesOf(fleet.state()) }),
      }));
  const question = { workspaces, scope: group ? "state" : "account", group };
  const regions = group ? [REGION] : [];
  const { inventory, judged } = await askingOnce(aws, () => readAndJudge({ ...question, access, regions }));
  return check({ ...question, inventory, now: new Date() }, [], [], judged);
}
const itemsOf = (listings, wanted) => listings.find(({ kind }) => kind === wanted).items;
const spoil = (matches, act) => {
  proxy.fault = (call, response) => matches(call) && (act(response, call) ?? true);
};
const calls = (action) => proxy.calls.filter((call) => call.action === action);
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

describe("a scan", () => {
  it("finds nothing in an account that is in sync", async () =>
    expect(await checkLive()).toMatchObject({ head: { status: "in-sync", checked: 8 }, findings: [] }));

  it("reads what a planned create can be refused for, though no state names it", async () => {
    const { nodes } = addLaterTypes(made);
    const plan = planWith([creating(nodes, { ami_type: "AL2023_ARM_64_STANDARD" })])["plan.json"];
    const { workspaces } = await readWorkspaces((async function* () {})(), { name: "plan.json", bytes: bytesOf(plan) });
    const question = { workspaces, scope: "state" };
    const inventory = await readLive({ ...question, access: {}, regions: [REGION] });
    const { findings } = await check({ ...question, inventory, now: new Date() }, [], []);
    expect(
      findings
        .filter(({ rule }) => rule === "apply-refused")
        .map(({ attributeKey }) => attributeKey)
        .sort(),
    ).toEqual(["name-taken", "type-of-other-architecture"]);
  });

  it("makes one call a page, never one a resource", async () => {
    for (let at = 0; at < 240; at++) made.fleet.service(`more-${at}`);
    expect((await checkLive()).findings).toEqual([]);
    expect([
      calls("DescribeAutoScalingGroups").length,
      calls("DescribeLaunchTemplates").length,
      calls("DescribeImages").length,
    ]).toEqual([3, 2, 1]);
  });

  it("reads on past empty pages that carry a token", async () => {
    spoil(
      ({ action, input }) => action === "DescribeAutoScalingGroups" && !input.NextToken,
      (response, call) => answer(response, call, { AutoScalingGroups: [], NextToken: "0" }),
    );
    expect((await checkLive()).findings).toEqual([]);
  });

  it("asks for a pinned version in every scan, and so sees at once that it was deleted", async () => {
    Object.assign(made.web.group.aws, { MinSize: 0, DesiredCapacity: 0 });
    const latest = { ...made.web.launcher.aws, VersionNumber: 2 };
    aws.answers.DescribeLaunchTemplates = () => ({
      LaunchTemplates: [
        {
          LaunchTemplateId: latest.LaunchTemplateId,
          LaunchTemplateName: "web",
          DefaultVersionNumber: 2,
          LatestVersionNumber: 2,
        },
      ],
    });
    let pinned = [made.web.launcher.aws];
    aws.answers.DescribeLaunchTemplateVersions = ({ input }) => ({
      LaunchTemplateVersions: input.LaunchTemplateId ? pinned : [latest],
    });
    const numbers = async () =>
      itemsOf((await collect({ access: {}, regions: [REGION] })).listings, "templateVersions").map(
        ({ VersionNumber }) => VersionNumber,
      );
    expect(await numbers()).toEqual([2, 1]);
    pinned = [];
    expect(await numbers()).toEqual([2]);
    expect(calls("DescribeLaunchTemplateVersions").filter(({ input }) => input.LaunchTemplateId)).toHaveLength(2);
  });

  it("assumes a role once, with its external id, in another partition too", async () => {
    fleets.splice(0, 1, new Fleet("999999999999", "us-gov-west-1"), aFleet("444455556666", "us-gov-west-1").fleet);
    const inventory = await collect({
      access: { roleArn: "arn:aws-us-gov:iam::444455556666:role/reader", externalId: "agreed" },
      regions: ["us-gov-west-1"],
    });
    expect([inventory.account, itemsOf(inventory.listings, "groups").length]).toEqual(["444455556666", 2]);
    expect(calls("AssumeRole")).toMatchObject([{ region: "us-gov-west-1", input: { ExternalId: "agreed" } }]);
  });

  it("reads nothing when another account answers", () =>
    expect(collect({ access: {}, regions: [REGION], expectedAccount: "999999999999" })).rejects.toThrow(
      `answer for account ${ACCOUNT}`,
    ));
});

describe("a fault spoils only its own part", () => {
  it.each([
    ["throttling", (response, call) => refuse(response, call, "Throttling"), /throttled/],
    [
      "a refused call",
      (response, call) => refuse(response, call, "AccessDenied", 403),
      /iam:ListInstanceProfiles was refused/,
    ],
    ["expired credentials", (response, call) => refuse(response, call, "ExpiredToken", 403), /expired/],
    ["a hung connection", () => {}, /did not answer in time/],
    [
      "a connection that hangs half-way",
      (response) => void response.writeHead(200).write("<ListInstanceProfilesResponse>"),
      /iam:ListInstanceProfiles failed/,
    ],
    ["a dropped connection", (response) => void response.destroy(), /iam:ListInstanceProfiles failed/],
    [
      "a proxy's own page",
      (response) => void response.writeHead(200).end("<html><body>Please sign in</body></html>"),
      /iam:ListInstanceProfiles/,
    ],
    ["an empty answer", (response) => void response.writeHead(200).end(), /iam:ListInstanceProfiles/],
  ])("%s", async (_name, act, reason) => {
    vi.stubEnv("FLEETDIFF_AWS_TIMEOUT_MS", "2500");
    made.web.group.aws.MaxSize = 9;
    spoil(({ action }) => action === "ListInstanceProfiles", act);
    const { head, findings } = await checkLive();
    expect(brief(alarms(findings))).toEqual(["attribute-drift module.web.aws_autoscaling_group.this max_size"]);
    expect(head.notRead.map((gap) => gap.reason).join()).toMatch(reason);
    expect(head.counts.unknown).toBeGreaterThan(0);
  });

  it("a disabled region", async () => {
    const other = new Fleet(ACCOUNT, "af-south-1");
    other.spotFleet("far", made.web.profile.state.arn);
    other.service("far");
    fleets.push(other);
    aws.answers.ListInstanceProfiles = () => ({
      InstanceProfiles: fleets.flatMap((fleet) => fleet.listings().profiles.InstanceProfiles),
    });
    spoil(
      ({ region }) => region === "af-south-1",
      (response, call) => refuse(response, call, call.service === "ec2" ? "AuthFailure" : "InvalidClientTokenId", 401),
    );
    const { head, findings } = await checkLive();
    expect(head.status).toBe("incomplete");
    expect([...new Set(findings.map(({ region }) => region))]).toEqual(["af-south-1"]);
    expect(head.notRead[0].reason).toMatch(/region is not enabled/);
  });

  it("throttling that passes spoils nothing", async () => {
    spoil(
      ({ action }) => action === "DescribeSubnets" && calls(action).length === 1,
      (response, call) => refuse(response, call, "RequestLimitExceeded", 503),
    );
    expect((await checkLive()).head.status).toBe("in-sync");
  });
});

describe("why a group does not scale", () => {
  const activity = (at, more) => ({
    ActivityId: `a${at}`,
    AutoScalingGroupName: "web",
    StartTime: minutesAgo(at),
    Description: "Launching a new EC2 instance",
    StatusCode: "Failed",
    ...more,
  });
  const withActivities = (...Activities) => {
    aws.answers.DescribeScalingActivities = () => ({ Activities });
  };

  it.each([
    ["You have requested more vCPU capacity than your current vCPU limit of 32 allows", /quota/],
    [
      "Could not launch Spot Instances. InsufficientInstanceCapacity - There is no Spot capacity available that matches your request.",
      /spot capacity/,
    ],
    [
      "Instance became unhealthy while waiting for instance to be in InService state. Termination Reason: Client.InvalidKMSKey.InvalidState",
      /KMS/,
    ],
  ])("quotes AWS and names the cause: %s", async (StatusMessage, cause) => {
    withActivities(activity(2, { StatusMessage }));
    for (const { findings } of [await checkLive({ group: "web" }), await checkLive()]) {
      expect(alarms(findings)).toMatchObject([{ rule: "launches-failing", summary: expect.stringMatching(cause) }]);
      expect(findings[0].evidence[0]).toContain(StatusMessage);
    }
  });

  it("forgets a failure that a launch has followed", async () => {
    withActivities(activity(9, { StatusMessage: "vCPU limit" }), activity(2, { StatusCode: "Successful" }));
    expect((await checkLive()).findings).toEqual([]);
  });

  it("leaves failing launches to the broken reference that explains them", async () => {
    made.fleet.deleted.add(made.web.profile);
    withActivities(activity(2, { StatusMessage: "Invalid IAM Instance Profile name" }));
    expect((await checkLive()).findings.map(({ rule }) => rule)).toEqual([
      "instance-profile-missing",
      "resource-missing",
    ]);
  });

  it("sees a launch and terminate loop", async () => {
    const turn = (at) => [
      activity(at + 4, { StatusCode: "Successful", Description: `Launching a new EC2 instance: i-0${at}` }),
      activity(at, {
        StatusCode: "Successful",
        Description: `Terminating EC2 instance: i-0${at}`,
        Cause: "an instance was taken out of service in response to an ELB system health check failure.",
      }),
    ];
    withActivities(...[1, 11, 21].flatMap(turn));
    expect(alarms((await checkLive({ group: "web" })).findings)).toMatchObject([{ rule: "launch-loop" }]);
  });

  it("names a suspended Launch, the maximum and full subnets, and says what it did not check", async () => {
    Object.assign(made.web.group.aws, { DesiredCapacity: 6, SuspendedProcesses: [{ ProcessName: "Launch" }] });
    aws.answers.DescribeSubnets = () => ({
      Subnets: made.fleet.listings().subnets.Subnets.map((subnet) => ({ ...subnet, AvailableIpAddressCount: 0 })),
    });
    const { head, findings } = await checkLive({ group: "web" });
    expect(findings.map(({ rule }) => rule).sort()).toEqual([
      "capacity-at-maximum",
      "launch-suspended",
      "no-scaling-policy",
      "subnets-exhausted",
    ]);
    expect(head.notes.join()).toMatch(/Not checked: .*spot capacity/);
  });

  it("says so when there is no such group", () =>
    expect(checkLive({ group: "nobody" })).rejects.toThrow(/no Auto Scaling group named nobody/));

  it("reads a failing fleet's history", async () => {
    made.batch.aws.ActivityStatus = "error";
    aws.answers.DescribeSpotFleetRequestHistory = () => ({
      SpotFleetRequestId: made.batch.state.id,
      HistoryRecords: [
        {
          Timestamp: minutesAgo(3),
          EventType: "error",
          EventInformation: {
            EventSubType: "spotInstanceCountLimitExceeded",
            EventDescription: "Max spot instance count exceeded",
          },
        },
      ],
    });
    expect((await checkLive()).findings).toMatchObject([
      { rule: "launches-failing", summary: expect.stringMatching(/quota/) },
    ]);
  });
});

describe("what is read on demand", () => {
  const kmsCalls = () =>
    proxy.calls
      .filter(({ service }) => service === "kms")
      .map(({ action }) => action)
      .sort();

  it("makes every check of a healthy fleet, and asks KMS nothing while no disk has a key", async () => {
    expect((await checkLive()).head).toMatchObject({ status: "in-sync", notChecked: [] });
    expect(kmsCalls()).toEqual([]);
  });

  it("follows a disk to its key, asking once for all that share it", async () => {
    for (const name of ["one", "two", "three"]) encryptRoot(made.fleet.service(name).launcher);
    expect((await checkLive()).head).toMatchObject({ status: "in-sync", notChecked: [] });
    expect(kmsCalls()).toEqual(["DescribeKey", "GetKeyPolicy", "ListKeys"]);
    made.fleet.keyState = "PendingDeletion";
    expect((await checkLive()).findings).toMatchObject(
      Array(3).fill({ rule: "key-unusable", fix: expect.stringContaining("cancel-key-deletion") }),
    );
  });

  it("is incomplete with a role that may make none of these calls, and names each action", async () => {
    encryptRoot(made.web.launcher);
    const onDemand = LISTINGS.filter(({ use, secondTo }) => use === "on-demand" && !secondTo).map(({ call }) => call);
    spoil(
      ({ action }) => onDemand.includes(action),
      (response, call) => refuse(response, call, "AccessDenied", 403),
    );
    const { head, findings } = await checkLive();
    expect([head.status, findings, head.notRead]).toEqual(["incomplete", [], []]);
    expect(head.notChecked.map(({ action }) => action)).toEqual(
      expect.arrayContaining(["kms:ListKeys", "ec2:DescribeInstanceTypes"]),
    );
    expect(calls("DescribeInstanceTypes")).toHaveLength(1);
  });

  it("does not retry for long, whatever is configured", async () => {
    vi.stubEnv("AWS_MAX_ATTEMPTS", "8");
    spoil(
      ({ action }) => action === "GetServiceQuota",
      (response, call) => refuse(response, call, "InternalFailure", 500),
    );
    expect((await checkLive()).head.notChecked.map(({ check: rule }) => rule)).toContain("quota-too-low");
    expect(calls("GetServiceQuota").length).toBeLessThanOrEqual(4);
  });
});

describe("the read-only policy", () => {
  const allowed = readOnlyPolicy()
    .Statement.flatMap(({ Action }) => Action)
    .sort();
  // It needs no permission.
  // CloudWatch signs its calls by another name than IAM knows it by.
  const actionsCalled = () =>
    [...new Set(proxy.calls.map(({ service, action }) => `${service.replace("monitoring", "cloudwatch")}:${action}`))]
      .filter((action) => action !== "sts:GetCallerIdentity")
      .sort();

  it("allows exactly the calls that are made", async () => {
    made.batch.aws.ActivityStatus = "error";
    made.web.launcher.aws.LaunchTemplateData.ImageId =
      "resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64";
    addLaterTypes(made);
    const other = made.fleet.service("demanding");
    Object.assign(other.group.aws, { LoadBalancerNames: ["classic"] });
    Object.assign(other.launcher.aws.LaunchTemplateData, {
      SecurityGroupIds: ["sg-0e15e"],
      Placement: { GroupName: "rack" },
      CapacityReservationSpecification: { CapacityReservationTarget: { CapacityReservationId: "cr-0a" } },
      BlockDeviceMappings: [
        { DeviceName: "/dev/xvda", Ebs: { Encrypted: true } },
        { DeviceName: "/dev/sdf", Ebs: { SnapshotId: "snap-0a", KmsKeyId: "alias/disks" } },
      ],
    });
    Object.assign(made.fleet.answers, {
      securityGroups: { SecurityGroups: [{ GroupId: "sg-0e15e", VpcId: "vpc-0e15e" }] },
      defaultKey: { KmsKeyId: DISK_KEY },
      keyPolicy: { Policy: '{"Statement":[]}' },
    });
    await checkLive();
    await checkLive({ group: "web" });
    addLeftovers(made.fleet);
    await readEveryRegion({ access: {}, regions: [REGION] }, demandsOfDailyScan);
    await enabledRegionsOf({}, REGION);
    await whoChanged({}, REGION, [
      { type: "aws_autoscaling_group", rule: "resource-missing", region: REGION, awsId: "web", since: new Date() },
    ]);
    expect(actionsCalled()).toEqual(allowed);
    expect(allowed.filter((action) => !/:(Describe|List|Get|Lookup)/.test(action))).toEqual([]);
  });

  it("gives up Test access after two tries when AWS hangs", async () => {
    let tries = 0;
    const silent = await listen(() => void tries++);
    vi.stubEnv("AWS_ENDPOINT_URL", silent.url)
      .stubEnv("AWS_MAX_ATTEMPTS", "6")
      .stubEnv("FLEETDIFF_AWS_TIMEOUT_MS", "300");
    try {
      await expect(testAccess({}, [REGION])).rejects.toThrow("did not answer in time");
      expect(tries).toBe(2);
    } finally {
      vi.unstubAllEnvs();
      await silent.close();
    }
  });

  it("is what Test access tries, which names each refusal", async () => {
    aws.answers.DescribeImages = () => "UnauthorizedOperation";
    aws.answers.DescribeSpotFleetRequestHistory = () => "InvalidSpotFleetRequestId.NotFound";
    const { account, calls: tried, enabledRegions } = await testAccess({}, [REGION]);
    expect([account, enabledRegions, actionsCalled()]).toEqual([ACCOUNT, [REGION], allowed]);
    expect(tried.filter(({ status }) => status !== "allowed")).toMatchObject([
      { action: "ec2:DescribeImages", status: "refused" },
    ]);
  });
});

describe("CloudTrail", () => {
  const since = new Date(Date.now() - 3_600_000);
  const drift = {
    type: "aws_autoscaling_group",
    rule: "attribute-drift",
    attribute: "max_size",
    region: REGION,
    awsId: "web",
    since,
  };
  const event = (who, minutes, requestParameters, more = {}) => ({
    CloudTrailEvent: JSON.stringify({
      eventName: "UpdateAutoScalingGroup",
      eventTime: minutesAgo(minutes),
      userIdentity: { arn: who },
      requestParameters,
      ...more,
    }),
  });

  it("names the last call that could have set the attribute, and keeps to the rate limit", async () => {
    const pages = [
      [
        event("refused", 1, { autoScalingGroupName: "web", maxSize: 99 }, { errorCode: "AccessDenied" }),
        event("other-field", 2, { autoScalingGroupName: "web", desiredCapacity: 3 }),
      ],
      [event("other-group", 3, { autoScalingGroupName: "web-2", maxSize: 9 })],
      [
        event("the-one", 4, { autoScalingGroupName: "web", maxSize: 9 }),
        event("earlier", 5, { autoScalingGroupName: "web", maxSize: 7 }),
      ],
    ];
    aws.answers.LookupEvents = ({ input }) => {
      const at = Number(input.NextToken ?? 0);
      return { Events: pages[at], NextToken: pages[at + 1] && String(at + 1) };
    };
    expect(await whoChanged({}, REGION, [drift, { ...drift, attribute: "min_size" }])).toMatchObject([
      { status: "found", who: "the-one", call: "UpdateAutoScalingGroup" },
      { status: "none" },
    ]);
    expect(aws.calls).toHaveLength(3);
    expect(aws.calls[2].at - aws.calls[0].at).toBeGreaterThanOrEqual(1000);
  });

  it("asks about IAM in us-east-1, and says when it was refused", async () => {
    aws.answers.LookupEvents = () => "AccessDeniedException";
    const [attribution] = await whoChanged({}, REGION, [
      { type: "aws_iam_instance_profile", rule: "resource-missing", region: "global", awsId: "web", since },
    ]);
    expect([attribution.reason, aws.calls[0].region]).toEqual([
      expect.stringMatching(/cloudtrail:LookupEvents was refused/),
      "us-east-1",
    ]);
  });
});
