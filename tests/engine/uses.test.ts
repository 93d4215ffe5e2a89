// Exit status 0 of `uses` is the go-ahead to delete.

import { afterAll, describe, expect, it } from "vitest";
import { encryptionDefault } from "@/lib/catalog/listings/encryption-default";
import { fleets } from "@/lib/catalog/listings/fleets";
import { groups } from "@/lib/catalog/listings/groups";
import { imageAliases } from "@/lib/catalog/listings/image-aliases";
import { instances } from "@/lib/catalog/listings/instances";
import { securityGroups } from "@/lib/catalog/listings/security-groups";
import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { thingsIn } from "@/lib/catalog/things";
import { usagesIn } from "@/lib/pipeline/uses";
import { encryptRoot, Fleet } from "@/lib/samples/fleet";
import { DISK_KEY, IMAGES, KEY_PAIR, SECURITY_GROUP, SUBNETS } from "@/lib/samples/surroundings";
import { startStandIn } from "../support/aws-stand-in";
import { asBytes, CASE_NAMES, caseNamed, filesOfFleet, inputsOfFiles } from "../support/cases";
import { ACCOUNT, aFleet, REGION } from "../support/fleets";
import { fleetdiff } from "../support/program";
import { askingOnce } from "../support/repeated-calls";
import { fleetInSync, fleetWhere, lacking } from "../support/rules";
import { scratch } from "../support/scratch";
import { addSpares, SPARE, withInstance } from "../support/spares";

function run(files, ...args) {
  const directory = scratch(Object.fromEntries(Object.entries(files).map(([name, each]) => [name, asBytes(each)])));
  return fleetdiff(["uses", "--aws-json", `${directory}/aws`, ...args]);
}
const usagesOf = async (files, id) => usagesIn((await inputsOfFiles(files)).inventory, [id], new Date(), [REGION]);
const usageOf = async (files, id) => (await usagesOf(files, id))[0];
const statusOfUse = async (files, id) => (await usageOf(files, id)).status;
const withSpares = (change = (_fleet) => {}) => fleetWhere(({ fleet }) => change(addSpares(fleet)));
const arnOf = (resource, region = REGION) => `arn:aws:ec2:${region}:${ACCOUNT}:${resource}`;

describe("following launches", () => {
  it("exits 2 for what is in use, 0 for what is not, and 3 when it cannot tell", async () => {
    const used = await run(fleetInSync(), IMAGES.old, IMAGES.current);
    expect([used.status, used.stdout]).toEqual([
      2,
      expect.stringContaining("web (eu-west-1) needs this image, through launch template web, version 1"),
    ]);
    expect((await run(fleetInSync(), IMAGES.old)).status).toBe(0);
    for (const listing of [templateVersions, groups, fleets])
      expect((await run(lacking(fleetInSync(), listing), IMAGES.old)).status).toBe(3);
  });

  it.each([
    SECURITY_GROUP,
    SUBNETS[1],
    KEY_PAIR,
    "web-profile",
    `arn:aws:iam::${ACCOUNT}:role/web-node`,
    "batch-fleet",
    "web:1",
    IMAGES.current.replace("ami", "snap"),
    `arn:aws:kms:${REGION}:${ACCOUNT}:key/${DISK_KEY}`,
  ])("finds %s", async (id) =>
    expect(
      await statusOfUse(
        fleetWhere(({ web }) => encryptRoot(web.launcher)),
        id,
      ),
    ).toBe("in-use"),
  );

  it("follows pinned versions, overrides and parameters", async () => {
    const files = (name) => caseNamed(name).files;
    expect(await statusOfUse(files("fault-two-versions-two-dead-images"), "ami-05a244f823a99568c")).toBe("in-use");
    expect(await statusOfUse(files("fault-override-image-gone"), "ami-0b4e8cb21b19581f7")).toBe("in-use");
    const replaced = files("fault-override-image-replaces-dead-one");
    expect(await usageOf(replaced, "ami-0bde452e9243bda27")).toMatchObject({ status: "unknown", users: [] });
    expect(await statusOfUse(fleetInSync(), "web:2")).toBe("unknown");
    const byParameter = fleetWhere(({ fleet, web }) => {
      web.launcher.aws.LaunchTemplateData.ImageId = "resolve:ssm:/images/web";
      fleet.answers.parameters = { Parameters: [{ Name: "/images/web", Value: IMAGES.old }] };
    });
    expect([
      await statusOfUse(byParameter, IMAGES.old),
      await statusOfUse(lacking(byParameter, imageAliases), IMAGES.old),
    ]).toEqual(["in-use", "unknown"]);
  });

  it("cannot tell about a key while the account's default is not known", async () =>
    expect(await statusOfUse(lacking(fleetInSync(), encryptionDefault), DISK_KEY)).toBe("unknown"));
});

describe("finding the thing", () => {
  it.each([
    SPARE.usedKeyPairId,
    arnOf(`key-pair/${SPARE.usedKeyPairId}`),
    arnOf(`key-pair/${KEY_PAIR}`),
    "base-2026-11",
    "services",
    `"${IMAGES.current}"`,
    ` '${KEY_PAIR}'\r\n`,
    "web:$Latest",
    "web:01",
  ])("knows %j to be in use", async (id) => expect(await statusOfUse(withSpares(), id)).toBe("in-use"));

  it.each([SPARE.keyPair, `"${SPARE.keyPair}"`, "base-2025-03", SPARE.group, SPARE.profile, SPARE.role, SPARE.alias])(
    "knows %j to be unused",
    async (id) => expect(await usagesOf(withSpares(), id)).toMatchObject([{ status: "unused" }]),
  );

  it.each(["\t", "\n", ",", " ", ", "])("parts ids at %j, and keeps a name whole", async (between) => {
    const usages = await usagesOf(withSpares(), [IMAGES.old, `"${SPARE.keyPair}"`, IMAGES.current].join(between));
    expect(usages.map(({ id, status }) => [id, status])).toEqual([
      [IMAGES.old, "unused"],
      [SPARE.keyPair, "unused"],
      [IMAGES.current, "in-use"],
    ]);
  });

  it("reads the CLI's JSON, and refuses an empty list", async () => {
    expect((await run(fleetInSync(), JSON.stringify([IMAGES.old, IMAGES.current], null, 4))).status).toBe(2);
    expect(await run(fleetInSync(), "[]")).toMatchObject({ status: 1, stderr: expect.stringContaining("is empty") });
  });

  it("exits 3 for a mistyped name, and offers the near one", async () => {
    const { status, stdout } = await run(withSpares(), "old laptpo");
    expect([status, stdout]).toEqual([3, expect.stringContaining("not found. Names near it: old laptop.")]);
    expect(stdout).toContain("Auto Scaling groups, spot fleet requests, EC2 Fleets, node groups and instances");
  });

  it.each(["ami-0123456789abcdef0", "None", arnOf(`key-pair/${SPARE.keyPair}`, "us-west-2")])(
    "cannot tell about %s, which is not here",
    async (id) => expect(await statusOfUse(withSpares(), id)).toBe("unknown"),
  );

  it("cannot tell about a name that an unread listing may have too, but can about an id", async () => {
    const files = lacking(withSpares(), securityGroups);
    expect([await statusOfUse(files, SPARE.keyPair), await statusOfUse(files, IMAGES.old)]).toEqual([
      "unknown",
      "unused",
    ]);
  });

  it("counts a template whose pinned version is gone", async () => {
    const files = fleetWhere(({ web }) => Object.assign(web.group.aws.LaunchTemplate, { Version: "7" }));
    expect(await statusOfUse(files, "web")).toBe("in-use");
  });

  it("cannot tell about a role that another service can assume", async () =>
    expect(await statusOfUse(withSpares(), SPARE.lambdaRole)).toBe("unknown"));
});

describe("a running instance", () => {
  it.each([SPARE.profile, SPARE.role, SPARE.keyPair, SPARE.group, "spare-ports", IMAGES.old, SPARE.alias, DISK_KEY])(
    "uses %s",
    async (id) => {
      expect(await usageOf(withSpares(withInstance), id)).toMatchObject({ users: [{ name: SPARE.instance }] });
      expect(await statusOfUse(lacking(withSpares(withInstance), instances), id)).toBe("unknown");
    },
  );

  it("uses nothing once it has ended", async () => {
    const files = withSpares((fleet) => withInstance(fleet, { State: { Name: "terminated" } }));
    expect(await statusOfUse(files, SPARE.profile)).toBe("unused");
  });

  it("may use anything if its settings were left out", async () => {
    const files = withSpares((fleet) => withInstance(fleet, { ImageId: undefined, KeyName: undefined }));
    expect(await statusOfUse(files, SPARE.keyPair)).toBe("unknown");
  });
});

describe("regions", async () => {
  const [home, away] = [addSpares(aFleet().fleet), withInstance(new Fleet(ACCOUNT, "us-west-2"))];
  const aws = await startStandIn([home, away]);
  afterAll(aws.close);
  const live = async (args, answers = {}) => {
    aws.answers = answers;
    return (
      await askingOnce(aws, () => fleetdiff(["uses", ...args], { AWS_ENDPOINT_URL: aws.url, AWS_REGION: REGION }))
    ).status;
  };

  it("are all read by default, and a profile needs them all", async () => {
    expect(await live([SPARE.profile])).toBe(2);
    expect(await live([SPARE.profile, "--region", REGION])).toBe(3);
    expect(await live([SPARE.profile], { DescribeRegions: () => "UnauthorizedOperation" })).toBe(3);
    expect(await live([SPARE.profile], { DescribeInstances: () => ({ Reservations: [] }) })).toBe(0);
    expect((await run(withSpares(), SPARE.profile)).status).toBe(3);
  });

  it("are asked for what no launch names", async () => {
    const DescribeImages = ({ input }) =>
      input["Owner.1"] ? { Images: [{ ImageId: "ami-0aaaaaaaaaaaaaaaa", Name: "nightly 7" }] } : undefined;
    expect(await live(["nightly 7", SPARE.alias, "--region", REGION], { DescribeImages })).toBe(0);
    expect(await live([SPARE.alias])).toBe(2);
  });
});

it("never calls something unused because a listing or a region was taken away", async () => {
  let seed = Number(process.env.SEED ?? 20);
  const oneIn = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count === 0;
  };
  const seen = { "in-use": 0, unknown: 0, unused: 0 };
  const elsewhere = (await inputsOfFiles(filesOfFleet(withInstance(addSpares(new Fleet(ACCOUNT, "ap-south-2"))))))
    .inventory;
  for (const name of CASE_NAMES) {
    const files = Object.entries(caseNamed(name).files).filter(([file]) => file.startsWith("aws/"));
    const { inventory } = await inputsOfFiles(Object.fromEntries(files)).catch(() => ({ inventory: undefined }));
    if (!inventory) continue;
    // Most cases lack listings that `uses` needs, and so could never say "unused".
    const own = inventory.listings.map((each) =>
      each.status === "absent" ? { ...each, status: "whole" as const } : each,
    );
    const regions = [...inventory.regions, ...elsewhere.regions];
    const whole = {
      ...inventory,
      regions,
      listings: [...own, ...elsewhere.listings.filter((each) => each.region !== "global")],
    };
    const ids = thingsIn(whole, []).flatMap(({ names }) => names);
    const statuses = (read) => new Map(usagesIn(read, ids, new Date(), regions).map((each) => [each.id, each.status]));
    const before = statuses(whole);
    for (const status of before.values()) seen[status]++;
    const withoutSome = () => ({
      ...whole,
      listings: whole.listings.map((each) =>
        oneIn(12) ? { ...each, status: "truncated", items: each.items.filter(() => oneIn(2)) } : each,
      ),
    });
    const denied = regions[oneIn(2) ? 0 : 1];
    const withoutRegion = {
      ...whole,
      regions: regions.filter((region) => region !== denied),
      listings: whole.listings.filter(({ region }) => region !== denied),
    };
    // A region that is not asked about leaves the question for what is in it, but never for IAM.
    const iam = thingsIn(whole, []).flatMap(({ region, names }) => (region === "global" ? names : []));
    const lesser = [withoutSome(), withoutSome(), { ...withoutRegion, deniedRegions: [denied] }].map(statuses);
    lesser.push(new Map([...statuses(withoutRegion)].filter(([id]) => iam.includes(id))));
    for (const after of lesser)
      expect(
        [...after].filter(([id, status]) => status === "unused" && before.get(id) !== "unused"),
        name,
      ).toEqual([]);
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});
