// "Unused" is the go-ahead to delete.

import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { LISTINGS } from "@/lib/catalog/listings";
import { unusedOfReading } from "@/lib/pipeline/unused";
import { bytesOf, Fleet } from "@/lib/samples/fleet";
import { LEFT, snapshotOf } from "@/lib/samples/leftovers";
import { startStandIn } from "../support/aws-stand-in";
import { asBytes, inputsOfFiles } from "../support/cases";
import {
  CLAIMED,
  CONFIGURATION,
  cluttered,
  clutteredWhere,
  PROFILE,
  SNAPSHOT,
  TEMPLATE,
  VERSION,
} from "../support/clutter";
import { ACCOUNT, REGION } from "../support/fleets";
import { fleetdiff } from "../support/program";
import { askingOnce } from "../support/repeated-calls";
import { fleetInSync } from "../support/rules";
import { scratch } from "../support/scratch";

const ORPHAN = snapshotOf(LEFT.goneImage);
const UNUSED = [LEFT.image, ORPHAN, SNAPSHOT, TEMPLATE, VERSION, CONFIGURATION, LEFT.keyPair, PROFILE];
const idsOf = ({ items }, wanted = "unused") => items.filter(({ status }) => status === wanted).map(({ id }) => id);
const judged = async (files) => unusedOfReading((await inputsOfFiles(files)).inventory, [REGION]);

describe("of saved files", () => {
  function run(files, ...args) {
    const directory = scratch(Object.fromEntries(Object.entries(files).map(([name, each]) => [name, asBytes(each)])));
    return fleetdiff(["unused", "--aws-json", `${directory}/aws`, ...args]);
  }

  it("lists one thing of each kind, with its age and size, and nothing that is needed", async () => {
    const found = await judged(clutteredWhere());
    expect(idsOf(found).sort()).toEqual(UNUSED.toSorted());
    expect(idsOf(found, "unknown")).toEqual([LEFT.sharedImage, snapshotOf(LEFT.sharedImage)]);
    expect(found.items[0]).toMatchObject({ id: LEFT.image, createdAt: "2024-06-03T06:00:00.000Z", sizeGiB: 8 });
    expect(found.blindSpots).toEqual([]);
  });

  it.each(Object.entries(CLAIMED))("follows %s", async (_why, { change, ids, status }) => {
    const { items } = await judged(clutteredWhere(change));
    expect(ids.map((id) => items.find((item) => item.id === id)?.status)).toEqual(ids.map(() => status));
  });

  it("exits 2 for what is unused, and cannot tell about a profile", async () => {
    const { status, stdout } = await run(clutteredWhere());
    expect(status).toBe(2);
    expect(stdout).toMatch(/Unused images\n {2}ami-\w+ {2}base-2024-06 {2}\(eu-west-1, [\d,]+ days old, 8 GiB\)/);
    expect(stdout).toContain("Instance profiles, cannot tell: Any region can use");
    expect(stdout).toContain("7 unused, with snapshots of 16 GiB. Cannot tell for 3.");
  });

  it("exits 3 for an export that was not made for it", async () => {
    const { status, stdout } = await run(fleetInSync());
    expect([status, stdout]).toEqual([3, expect.stringContaining("own images were not listed")]);
  });

  it("filters, keeps a name from being a formula, and refuses an age that is none", async () => {
    const files = clutteredWhere(({ image }) => Object.assign(image, { Name: "=1+1" }));
    const csv = (await run(files, "--kind", "image", "--older-than", "30", "--format", "csv")).stdout;
    expect(csv.trim().split("\r\n")).toHaveLength(3);
    expect(csv).toContain(`unused,image,${LEFT.image},'=1+1,`);
    expect(await run(files, "--older-than", "")).toMatchObject({ status: 1, stderr: expect.stringContaining("days") });
  });
});

describe("of AWS", async () => {
  const fleets = [];
  const aws = await startStandIn(fleets);
  afterAll(aws.close);
  let made: ReturnType<typeof cluttered>;
  beforeEach(() => {
    made = cluttered();
    fleets.splice(0, fleets.length, made.fleet);
    aws.calls.length = 0;
    // As AWS does, it gives older versions only when it is asked about their template.
    const isCurrent = ({ LaunchTemplateId, VersionNumber }) => LaunchTemplateId !== TEMPLATE || VersionNumber > 1;
    const current = { LaunchTemplateVersions: made.fleet.answers.versions.LaunchTemplateVersions.filter(isCurrent) };
    aws.answers = { DescribeLaunchTemplateVersions: ({ input }) => (input.LaunchTemplateId ? undefined : current) };
  });
  const env = { AWS_ENDPOINT_URL: aws.url, AWS_REGION: REGION };
  const live = async (...args) =>
    JSON.parse((await askingOnce(aws, () => fleetdiff(["unused", "--format", "json", ...args], env))).stdout);

  it("finds the same, the oldest of each kind first", async () => {
    const report = await live();
    expect([idsOf(report), report.blindSpots]).toEqual([UNUSED, []]);
    expect(report.items.find(({ id }) => id === LEFT.keyPair).createdAt).toBe("2024-02-12T09:30:00.000Z");
  });

  it("follows Batch to an older version, and a parameter to its image", async () => {
    CLAIMED["Batch's template"].change(made);
    made.fleet.answers.imageParameters.Parameters.push({ Name: "/images/agent", DataType: "aws:ec2:image" });
    aws.answers.GetParameters = () => ({ Parameters: [{ Name: "/images/agent", Value: LEFT.sharedImage }] });
    const report = await live();
    expect(idsOf(report)).toEqual([ORPHAN, CONFIGURATION]);
    expect(report.items.find(({ id }) => id === LEFT.sharedImage).doubts[0]).toContain("/images/agent holds it");
  });

  it("cannot tell about what a refused call or a region that was left out could hold", async () => {
    fleets.push(new Fleet(ACCOUNT, "us-west-2"));
    aws.answers.DescribeImageAttribute = () => "UnauthorizedOperation";
    const report = await live("--region", REGION);
    expect(idsOf(report)).toEqual([ORPHAN, TEMPLATE, VERSION, CONFIGURATION, LEFT.keyPair]);
    expect(JSON.stringify(report)).toMatch(/ec2:DescribeImageAttribute.*us-west-2 was not read/);
  });

  it("costs check no call", async () => {
    expect((await fleetdiff(["check", "--state", "-"], env, bytesOf(made.fleet.state()))).status).toBe(0);
    const own = LISTINGS.filter(({ isForHousekeeping, secondTo }) => isForHousekeeping && !secondTo);
    const isForUnused = ({ service, action, input }) =>
      input["Owner.1"] || own.some((each) => each.action === `${service}:${action}`);
    expect(aws.calls.filter(isForUnused)).toEqual([]);
  });
});
