import { afterAll, beforeEach, expect, it, vi } from "vitest";
import { whoChanged } from "@/lib/aws/cloudtrail";
import { unique } from "@/lib/base/collections";
import { SCHEMAS } from "@/lib/catalog/schemas";
import { typesNamed } from "@/lib/catalog/types";
import { stateIn } from "@/lib/inputs/workspaces";
import { check } from "@/lib/pipeline/check";
import { readLive } from "@/lib/pipeline/read-live";
import { usagesIn } from "@/lib/pipeline/uses";
import { bytesOf, planOf } from "@/lib/samples/fleet";
import { addCapacityProvider } from "@/lib/samples/group-parts";
import { addInstance, addNodeGroup, addRole } from "@/lib/samples/machines";
import { IMAGES } from "@/lib/samples/surroundings";
import { readPlan } from "@/lib/terraform";
import { alarms } from "@/tests/support/cases";
import { startStandIn } from "../support/aws-stand-in";
import { brief } from "../support/cases";
import { addLaterTypes, aFleet, REGION } from "../support/fleets";
import { askingOnce } from "../support/repeated-calls";

// Policies, schedules, hooks, EC2 Fleets, node groups, capacity providers, instances and roles, through the real SDK.

const fleets = [];
const aws = await startStandIn(fleets);
afterAll(aws.close);
let made: ReturnType<typeof aFleet> & ReturnType<typeof addLaterTypes>;

beforeEach(() => {
  const first = aFleet();
  made = { ...first, ...addLaterTypes(first) };
  fleets[0] = made.fleet;
  Object.assign(aws, { answers: {}, calls: [] });
  vi.stubEnv("AWS_ENDPOINT_URL", aws.url);
});

async function checkLive({ plan = undefined, cutDown = (state) => state, ...asked } = {}) {
  const state = cutDown(stateIn({ name: "main", bytes: bytesOf(made.fleet.state()) }));
  const workspaces = [{ id: "main", state, plan: plan && readPlan("plan", bytesOf(plan), SCHEMAS).plan }];
  const question = { workspaces, scope: "account", ...asked };
  const inventory = await askingOnce(aws, () => readLive({ ...question, access: {}, regions: [REGION] }));
  return { inventory, ...check({ ...question, inventory, now: new Date() }, [], []) };
}
const callsOf = (name) => aws.calls.filter(({ action }) => action === name);
const LATER_CALLS = [
  "DescribeLifecycleHooks",
  "DescribeFleets",
  "ListClusters",
  "ListNodegroups",
  "DescribeNodegroup",
  "DescribeCapacityProviders",
  "DescribeVolumes",
  "DescribeInstanceAttribute",
  "GetAccountAuthorizationDetails",
];

it("finds nothing, and leaves nothing unchecked, when all types are in sync", async () => {
  const { head, findings } = await checkLive();
  expect([findings, head.notChecked, head.checked]).toEqual([[], [], made.fleet.pairs.length]);
  expect(LATER_CALLS.map((name) => callsOf(name).length)).toEqual(LATER_CALLS.map(() => 1));
});

it("finds each one missing, and then unmanaged with an import block", async () => {
  const { fleet, policy, action, hook, provider, training, nodes, bastion, attachment } = made;
  const pairs = [policy, action, provider, training, nodes, bastion];
  for (const pair of [...pairs, hook, attachment]) fleet.deleted.add(pair);
  expect((await checkLive()).findings).toMatchObject(Array(8).fill({ verdict: "missing" }));

  fleet.deleted.clear();
  for (const pair of pairs) fleet.forgotten.add(pair);
  const imported = (await checkLive()).findings.map(({ snippet }) => /id = "(.*)"/.exec(snippet)[1]);
  expect(imported.sort()).toEqual(
    ["web/cpu", "web/morning", provider.state.arn, training.state.id, "main:general", bastion.state.id].sort(),
  );
  expect(callsOf("DescribeInstanceAttribute")).toEqual([]);
});

it("reads the user data of an instance in no state only to write its import", async () => {
  made.fleet.forgotten.add(made.bastion);
  expect((await checkLive({ withRemedies: true })).findings).toMatchObject([{ remedies: [{ file: "imported.tf" }] }]);
  expect(callsOf("DescribeInstanceAttribute")).toHaveLength(1);
});

it("makes a call for each page, and for each resource only where a state points", async () => {
  for (let at = 0; at < 24; at++) {
    const { group } = made.fleet.service(`more-${at}`);
    addCapacityProvider(made.fleet, group);
    addRole(made.fleet, `more-${at}`);
  }
  made.fleet.forgotten.add(addNodeGroup(made.fleet, "unclaimed"));
  expect((await checkLive({ scope: "state" })).findings).toEqual([]);
  const counts = [
    "DescribeCapacityProviders",
    "GetAccountAuthorizationDetails",
    "DescribeLifecycleHooks",
    "DescribeNodegroup",
  ];
  // A node group in no state can launch from a template that is in one.
  expect(counts.map((name) => callsOf(name).length)).toEqual([3, 1, 1, 2]);
});

it("lets no other call wait behind those for user data, and counts them all", async () => {
  for (let at = 0; at < 90; at++) addInstance(made.fleet, `more-${at}`);
  const onProgress = vi.fn();
  expect((await checkLive({ onProgress })).findings).toEqual([]);
  const actions = aws.calls.map(({ action }) => action);
  expect(actions.indexOf("DescribeVolumes")).toBeLessThan(actions.lastIndexOf("DescribeInstanceAttribute"));
  // All but the one that asks who is calling.
  const total = actions.length - 1;
  expect(onProgress.mock.lastCall[0].calls).toEqual({ done: total, total });
});

it("does not take the versions for whole because further ones were asked for", async () => {
  aws.answers.DescribeLaunchTemplateVersions = () => "UnauthorizedOperation";
  const last = { demanded: [{ kind: "templateVersions", region: REGION, ids: [] }], isUnchanged: () => false };
  const { inventory, findings } = await checkLive({ last });
  expect(inventory.listings.find(({ kind }) => kind === "templateVersions").status).toBe("refused");
  expect(alarms(findings)).toEqual([]);
});

it("asks once for a parameter that the last scan wanted for housekeeping, and that a template now names", async () => {
  made.web.launcher.aws.LaunchTemplateData.ImageId = "resolve:ssm:/golden";
  aws.answers.GetParameters = () => ({ Parameters: [{ Name: "/golden", Value: IMAGES.current }] });
  const demanded = [{ kind: "parameterImages", region: REGION, ids: ["/golden"] }];
  await checkLive({ last: { demanded, isUnchanged: () => false } });
  expect(callsOf("GetParameters")).toHaveLength(1);
});

it("would notice a reading that asks twice", async () => {
  await expect(askingOnce(aws, () => checkLive().then(() => checkLive()))).rejects.toThrow("AWS was asked twice");
});

it("is incomplete with a role that lacks permissions, and names the permissions to add", async () => {
  aws.answers = Object.fromEntries(LATER_CALLS.map((name) => [name, () => "AccessDeniedException"]));
  const { head, findings } = await checkLive();
  expect([head.status, alarms(findings)]).toEqual(["incomplete", []]);
  expect(unique([...head.notChecked, ...findings].map(({ gap }) => gap)).sort()).toEqual([
    "autoscaling:DescribeLifecycleHooks",
    "ec2:DescribeFleets",
    "ec2:DescribeInstanceAttribute",
    "ec2:DescribeVolumes",
    "ecs:DescribeCapacityProviders",
    "eks:DescribeNodegroup",
    "eks:ListClusters",
    "iam:GetAccountAuthorizationDetails",
  ]);
});

it("is incomplete, and accuses nothing, where a stored state lacks some types", async () => {
  const cutDown = (state) => ({
    ...state,
    kept: state.kept.filter((type) => /group$|launch_|spot_fleet|profile/.test(type) && !type.includes("eks")),
    resources: state.resources.filter(({ type }) => !/instance$|fleet$|provider|hook|attachment/.test(type)),
  });
  made.policy.aws.Enabled = false;
  const { head, findings } = await checkLive({ cutDown });
  expect([head.status, alarms(findings)]).toEqual(["incomplete", []]);
  expect(unique([...head.notChecked, ...findings].map(({ reason }) => reason))).toEqual([
    expect.stringContaining("Give that state again"),
  ]);
});

it("judges, and reads, only the types that are asked for", async () => {
  made.fleet.deleted.add(made.bastion).add(made.policy);
  const { head, findings } = await checkLive({ types: typesNamed(["Autoscaling_Policy"]) });
  expect([brief(findings), head.checked]).toEqual([["resource-missing module.web.aws_autoscaling_policy.this"], 1]);
  expect(LATER_CALLS.flatMap(callsOf)).toEqual([]);
  expect(() => typesNamed(["aws_bucket"])).toThrow(/no type "aws_bucket"/);
});

it("follows an EC2 Fleet to a pinned version and its image, for findings and for uses", async () => {
  const [latest] = made.fleet.listings().versions.LaunchTemplateVersions.slice(-1);
  const pinned = { ...latest, LaunchTemplateData: { ...latest.LaunchTemplateData, ImageId: "ami-0dead000000000000" } };
  const all = made.fleet.listings().templates.LaunchTemplates;
  Object.assign(all.at(-1), { LatestVersionNumber: 2, DefaultVersionNumber: 2 });
  made.fleet.answers.templates = { LaunchTemplates: all };
  latest.VersionNumber = 2;
  aws.answers.DescribeLaunchTemplateVersions = ({ input }) =>
    input.LaunchTemplateId ? { LaunchTemplateVersions: [pinned] } : undefined;

  const { inventory, findings } = await checkLive();
  expect(findings.filter(({ verdict }) => verdict === "broken")).toMatchObject([
    { rule: "image-unavailable", affects: [made.training.state.id] },
  ]);
  expect(usagesIn(inventory, ["general-eks-node", "ami-0dead000000000000"], new Date())).toMatchObject([
    { status: "in-use", users: [{ name: "main:general" }] },
    { status: "in-use", users: [{ name: made.training.state.id }] },
  ]);
});

it("checks an instance before it launches, and not what a running one no longer needs", async () => {
  made.bastion.state.key_name = made.bastion.aws.KeyName = "lost";
  expect((await checkLive()).findings).toEqual([]);
  const plan = planOf([
    { pair: made.bastion, after: { ami: IMAGES.old, instance_type: "m7g.large" }, forcedBy: ["ami"] },
  ]);
  const broken = (await checkLive({ plan })).findings.filter(({ verdict }) => verdict === "broken");
  expect(broken.map(({ rule, origin }) => `${rule} ${origin}`).sort()).toEqual([
    "architecture-mismatch plan",
    "key-pair-missing plan",
  ]);
});

it("quotes EKS on a degraded node group, and finds it by its own name", async () => {
  Object.assign(made.nodes.aws, {
    status: "DEGRADED",
    health: { issues: [{ code: "NodeCreationFailure", message: "No join." }] },
  });
  const { head, findings } = await checkLive({ scope: "state", group: "general" });
  expect(head.vitals).toMatchObject([{ name: "main:general", desired: 3 }]);
  expect(findings).toMatchObject([{ verdict: "broken", evidence: [expect.stringContaining("NodeCreationFailure")] }]);
});

it("keeps only digests of user data and of a hook's metadata, and still compares them", async () => {
  made.hook.state.notification_metadata = made.hook.aws.NotificationMetadata = "planted-same";
  made.bastion.state.user_data = "echo planted-old";
  aws.answers.DescribeInstanceAttribute = () => ({ UserData: { Value: btoa("echo planted-new") } });
  const result = await checkLive();
  expect(brief(result.findings)).toEqual(["attribute-drift module.bastion.aws_instance.this user_data"]);
  expect(JSON.stringify(result)).not.toMatch(new RegExp(`planted|${btoa("echo planted-new")}`));
});

it("names who deleted a policy, not who deleted its namesake in another group", async () => {
  const event = (autoScalingGroupName, who, eventTime) => ({
    CloudTrailEvent: JSON.stringify({
      eventName: "DeletePolicy",
      eventTime,
      userIdentity: { arn: who },
      requestParameters: { autoScalingGroupName, policyName: "cpu" },
    }),
  });
  aws.answers.LookupEvents = () => ({
    Events: [event("api", "other", "2026-12-03T00:00:00Z"), event("web", "culprit", "2026-12-02T00:00:00Z")],
  });
  made.fleet.deleted.add(made.policy);
  const [finding] = (await checkLive()).findings;
  expect(await whoChanged({}, REGION, [{ ...finding, since: new Date("2026-12-01") }])).toMatchObject([
    { who: "culprit" },
  ]);
});
