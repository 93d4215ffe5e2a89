// Faults are made on the emulator and ended as fleetdiff says. Real Terraform then applies, and plans nothing more.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AutoScaling } from "@aws-sdk/client-auto-scaling";
import { EC2 } from "@aws-sdk/client-ec2";
import { beforeAll, describe, expect, it } from "vitest";
import { pick } from "@/lib/base/collections";
import { brief } from "../support/cases";
import { GAPS_FILE, IMAGE, ON_EMULATOR, resetEmulator, runIn, SDK, terraformIn } from "../support/emulator";
import { fleetdiff } from "../support/program";
import { scratch } from "../support/scratch";

await resetEmulator();
// In a repository of its own, or fix would read this whole checkout.
const directory = scratch({ ".git/HEAD": "" });
cpSync("tests/fixtures/emulator/fixes", directory, { recursive: true });
const terraform = await terraformIn(directory);
const [groups, ec2] = [new AutoScaling(SDK), new EC2(SDK)];
const MINUTES = 60_000;
const AWKWARD = 'a "quote", ${not.code} and %{ this }';

const code = (name = "main.tf") => readFileSync(join(directory, name), "utf8");
const rewrite = (from, to) => writeFileSync(join(directory, "main.tf"), code().replace(from, to));
const run = (...args) =>
  fleetdiff(
    [
      ...args,
      "--code",
      directory,
      "--state",
      terraform.state,
      ...(args[0] === "convert" ? [] : ["--ignore-file", GAPS_FILE]),
    ],
    ON_EMULATOR,
  );
const findings = async (...args) =>
  JSON.parse((await run("check", "--scope", "account", "--format", "json", ...args)).stdout).findings;
const groupNamed = async (name) =>
  (await groups.describeAutoScalingGroups({ AutoScalingGroupNames: [name] })).AutoScalingGroups[0];
const versionOf = async (LaunchTemplateName, version = "$Latest") =>
  (await ec2.describeLaunchTemplateVersions({ LaunchTemplateName, Versions: [version] })).LaunchTemplateVersions[0];
const tagOf = async (key) => (await groupNamed("web")).Tags.find(({ Key }) => Key === key)?.Value;
const instances = async () => (await ec2.describeInstances()).Reservations.flatMap(({ Instances }) => Instances);
const addVersion = (LaunchTemplateName, InstanceType) =>
  ec2.createLaunchTemplateVersion({ LaunchTemplateName, LaunchTemplateData: { ImageId: IMAGE, InstanceType } });

async function planFile() {
  await terraform.run("plan", "-out=tfplan");
  return join(scratch({ "plan.json": await terraform.run("show", "-json", "tfplan") }), "plan.json");
}

async function applyAndSettle() {
  await terraform.run("validate");
  await terraform.run("fmt", "-check", "-diff", "-recursive");
  const applied = await terraform.apply();
  expect(await terraform.run("plan", "-no-color")).toContain("No changes.");
  expect(brief((await findings()).filter(({ verdict }) => verdict !== "notice"))).toEqual([]);
  return applied;
}

describe("faults that are in the code", () => {
  let before: string[];
  let applied: string;
  beforeAll(async () => {
    await terraform.apply();
    rewrite('"deleted-profile"', "aws_iam_instance_profile.node.name");
    await terraform.run("apply", "-auto-approve", "-target=aws_launch_template.outgrown");
    rewrite('"aws_launch_template" "built"', '"aws_launch_template" "piped"');
    rewrite("root_block_device {\n", 'ebs_block_device {\n    device_name = "/dev/xvda"\n');
    before = (await instances()).map(({ InstanceId }) => InstanceId);
    const fixed = await run("fix", "--plan", await planFile(), "--write");
    expect(fixed.status, fixed.stderr).toBe(0);
    applied = await applyAndSettle();
  }, 8 * MINUTES);

  it("replaces nothing", () => expect(applied).toMatch(/ 0 added, \d changed, 0 destroyed/));
  it("a role in place of its profile", async () => {
    expect(code()).toMatch(/"confused"[^}]*iam_instance_profile \{ name = aws_iam_instance_profile.node.name \}/);
    expect((await versionOf("confused")).LaunchTemplateData.IamInstanceProfile.Name).toBe("node-profile");
  });
  it("a group that is pinned to a version with a deleted profile", async () =>
    expect((await groupNamed("pinned")).LaunchTemplate.Version).toBe("2"));
  it("a root disk under ebs_block_device", () =>
    expect(code()).toContain("  root_block_device {\n    volume_size = 30 # The root disk.\n  }"));
  it("an empty block", () => expect(code()).not.toContain("iam_instance_profile {}"));
  it("group ids under security_groups", async () => {
    expect(code()).toMatch(/"bastion" \{[^}]*vpc_security_group_ids = \[aws_security_group.this.id\]/);
    expect((await instances()).map(({ InstanceId }) => InstanceId)).toEqual(before);
  });
  it("a new address", () => expect(code("moved.tf")).toContain("to   = aws_launch_template.piped"));
});

describe("keeping what AWS has", () => {
  const tag = (Key, Value) => ({
    ResourceId: "web",
    ResourceType: "auto-scaling-group",
    Key,
    Value,
    PropagateAtLaunch: true,
  });
  beforeAll(async () => {
    await groups.updateAutoScalingGroup({ AutoScalingGroupName: "web", MaxSize: 9, HealthCheckGracePeriod: 500 });
    await groups.updateAutoScalingGroup({ AutoScalingGroupName: "api", MaxSize: 7, HealthCheckGracePeriod: 45 });
    await groups.createOrUpdateTags({ Tags: [tag("Team", AWKWARD), tag("New", "two\nlines")] });
    await groups.deleteTags({ Tags: [tag("Old", "yes")] });
    await ec2.createTags({
      Resources: [(await instances())[0].InstanceId],
      Tags: [{ Key: "Cost centre", Value: "7" }],
    });
    const sizes = { MinSize: 0, MaxSize: 3, DesiredCapacity: 0 };
    await groups.putScheduledUpdateGroupAction({
      AutoScalingGroupName: "web",
      ScheduledActionName: "morning",
      Recurrence: "0 9 * * *",
      ...sizes,
    });
    await addVersion("built", "t3.large");
    await ec2.createLaunchTemplate({
      LaunchTemplateName: "stray",
      LaunchTemplateData: { ImageId: IMAGE, InstanceType: "t3.nano" },
    });

    const { status, stdout, stderr } = await run("fix", "--scope", "account");
    expect(status, stderr).toBe(0);
    writeFileSync(join(directory, "fix.patch"), stdout);
    await runIn(directory, "patch", "-p1", "-i", "fix.patch");
    // Before the apply, the plan already shows that the code has caught up.
    const planned = await findings("--plan", await planFile());
    expect(brief(planned.filter(({ verdict }) => verdict === "drift"))).toEqual([]);
    expect(await applyAndSettle()).toMatch(/1 imported, 0 added, 0 changed, 0 destroyed/);
  }, 8 * MINUTES);

  it("a literal", async () =>
    expect([(await groupNamed("web")).MaxSize, code()]).toEqual([
      9,
      expect.stringContaining("= 9 # Raise with care."),
    ]));
  it("a variable", async () =>
    expect([(await groupNamed("web")).HealthCheckGracePeriod, code("terraform.tfvars")]).toEqual([
      500,
      "grace = 500\n",
    ]));
  it("a module's input, through a local", async () =>
    expect([(await groupNamed("api")).MaxSize, code()]).toEqual([7, expect.stringContaining("largest = 7 # Agreed")]));
  it("an attribute that the code did not set", async () =>
    expect((await groupNamed("api")).HealthCheckGracePeriod).toBe(45));
  it("a tag that looks like code", async () => expect(await tagOf("Team")).toBe(AWKWARD));
  it("a tag that was added", async () => expect(await tagOf("New")).toBe("two\nlines"));
  it("a tag that was removed", async () => expect(await tagOf("Old")).toBeUndefined());
  it("an entry of a map", async () =>
    expect((await instances())[0].Tags).toContainEqual({ Key: "Cost centre", Value: "7" }));
  it("a schedule", async () =>
    expect((await groups.describeScheduledActions()).ScheduledUpdateGroupActions).toMatchObject([
      { Recurrence: "0 9 * * *" },
    ]));
  it("a template's new version", async () =>
    expect(await versionOf("built")).toMatchObject({
      VersionNumber: 2,
      LaunchTemplateData: { InstanceType: "t3.large" },
    }));
  it("a template in no state", () => expect(code("imported.tf")).toContain('resource "aws_launch_template" "stray"'));
});

describe("ignoring and restoring", () => {
  let advice: Record<string, string>;
  beforeAll(async () => {
    const { LaunchTemplateId } = await versionOf("web");
    await groups.updateAutoScalingGroup({
      AutoScalingGroupName: "deployed",
      MaxSize: 8,
      LaunchTemplate: { LaunchTemplateId, Version: "$Latest" },
    });
    await addVersion("defaulted", "t3.small");
    await ec2.modifyLaunchTemplate({ LaunchTemplateName: "defaulted", DefaultVersion: "2" });
    await groups.detachLoadBalancerTargetGroups({
      AutoScalingGroupName: "api",
      TargetGroupARNs: (await groupNamed("api")).TargetGroupARNs,
    });

    advice = Object.fromEntries((await findings()).map(({ attributeKey, fix }) => [attributeKey, fix]));
    for (const [choice, address] of [
      ["ignore", "aws_autoscaling_group.deployed"],
      ["restore", "aws_launch_template.defaulted"],
    ])
      expect(await run("fix", "--drift", choice, "--only", address, "--write")).toMatchObject({ status: 0 });
    await applyAndSettle();
  }, 8 * MINUTES);

  it("an attribute, in a list that is there", async () => expect((await groupNamed("deployed")).MaxSize).toBe(8));
  it("a nested attribute", async () => {
    expect(code()).toMatch(
      /desired_capacity, # Scaling moves it.\n {6}launch_template\[0\].version,\n {6}max_size,\n {4}\]/,
    );
    expect((await groupNamed("deployed")).LaunchTemplate.Version).toBe("$Latest");
  });
  it("a default version that the code never set", async () => {
    expect(advice.default_version).toContain("does not set it, so an apply changes nothing in AWS");
    expect((await versionOf("defaulted", "$Default")).VersionNumber).toBe(1);
  });
  it("a target group that an attachment owns", async () => {
    expect(advice.target_group_arns).toContain("aws_autoscaling_attachment.api sets this");
    expect((await groupNamed("api")).TargetGroupARNs).toHaveLength(1);
  });
});

it("converts a launch configuration into a template that launches the same", { timeout: 8 * MINUTES }, async () => {
  const [old] = (await groups.describeLaunchConfigurations({ LaunchConfigurationNames: ["old"] })).LaunchConfigurations;
  expect(await run("convert", "aws_launch_configuration.old", "--write")).toMatchObject({ status: 0 });
  await terraform.apply();
  // The emulator leaves the launch configuration's name on a group that has moved to a template.
  await terraform.run(
    "apply",
    "-auto-approve",
    "-replace=aws_autoscaling_group.old",
    "-target=aws_autoscaling_group.old",
  );
  await applyAndSettle();

  const { LaunchTemplate } = await groupNamed("old");
  const { LaunchTemplateData } = await versionOf(LaunchTemplate.LaunchTemplateName, LaunchTemplate.Version);
  const disksOf = ({ BlockDeviceMappings }) =>
    BlockDeviceMappings.map(({ DeviceName, Ebs }) => [DeviceName, Ebs.VolumeSize, Ebs.DeleteOnTermination]).sort();
  expect(disksOf(LaunchTemplateData)).toEqual(disksOf(old));
  expect(LaunchTemplateData).toMatchObject({
    ...pick(old, "ImageId", "InstanceType", "UserData"),
    IamInstanceProfile: { Name: old.IamInstanceProfile },
    Monitoring: old.InstanceMonitoring,
    NetworkInterfaces: [{ AssociatePublicIpAddress: true, Groups: old.SecurityGroups }],
    InstanceMarketOptions: { MarketType: "spot", SpotOptions: { MaxPrice: old.SpotPrice } },
  });
});
