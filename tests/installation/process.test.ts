import { expect, it } from "vitest";
import { startStandIn } from "../support/aws-stand-in";
import { freshPlace } from "../support/database";
import { ACCOUNT, aFleet, REGION } from "../support/fleets";
import { until } from "../support/http";
import { Client, fleetdiff, signIn, startServer } from "../support/program";
import { scratch } from "../support/scratch";

it.each([
  ["FLEETDIFF_PORT", "http"],
  ["DATABASE_URL", "mysql://127.0.0.1/fleetdiff"],
  ["DATABASE_URL", "postgresql://user:hunter2@127.0.0.1:9/fleetdiff"],
  ["FLEETDIFF_SECRET", "hunter2"],
  ["FLEETDIFF_OIDC_CLIENT_ID", "alone"],
])("does not start with a bad %s, and names it", async (name, value) => {
  const { status, stderr } = await fleetdiff(["serve"], {
    FLEETDIFF_DATA: scratch(),
    FLEETDIFF_PORT: "0",
    [name]: value,
  });
  expect(status).toBe(1);
  expect(stderr).toContain(name);
  expect(stderr).not.toContain("hunter2");
});

it("refuses a second process on one data directory", async () => {
  const place = await freshPlace("embedded");
  const server = await startServer(place);
  expect(await fleetdiff(["serve", "--port", "0"], place)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Another fleetdiff process"),
  });
  expect((await new Client(server.url).send("GET //api/health?ready=true")).status).toBe(200);
  await server.stop();
});

it("hands back a scan on SIGTERM, finishes it after the restart, and logs only JSON", async () => {
  const aws = await startStandIn([aFleet().fleet]);
  const env = { ...(await freshPlace()), AWS_ENDPOINT_URL: aws.url };
  const first = await startServer(env);
  const admin = await first.admin();
  await admin.call("POST /accounts", { id: ACCOUNT, name: "prod", regions: [REGION] });
  aws.latencyMs = 15_000;
  await admin.call(`POST /accounts/${ACCOUNT}/scans`);
  await until("the scan to start", () => aws.calls.length > 0);
  expect(await first.stop()).toBe(0);
  const messages = first
    .stdout()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).msg);
  expect(messages).toContain("scan handed back");

  aws.latencyMs = 0;
  const second = await startServer(env);
  const again = await signIn(second.url);
  await again.settle();
  expect((await again.call(`GET /accounts/${ACCOUNT}/scans`)).items).toMatchObject([
    { status: "done", snapshotSeq: 1 },
  ]);
  await second.stop();
  aws.close();
});
