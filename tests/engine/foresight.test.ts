// What the states name is asked for early. That may change when a call is made, and never the answer.

import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { stateIn } from "@/lib/inputs/workspaces";
import { check } from "@/lib/pipeline/check";
import { readAndJudge, readLive } from "@/lib/pipeline/read-live";
import { bytesOf, encryptRoot } from "@/lib/samples/fleet";
import { DISK_KEY } from "@/lib/samples/surroundings";
import { startStandIn } from "../support/aws-stand-in";
import { callOf } from "../support/aws-wire";
import { addLaterTypes, aFleet } from "../support/fleets";
import { listen, until } from "../support/http";
import { askingOnce } from "../support/repeated-calls";

let made: ReturnType<typeof aFleet>;
let aws: Awaited<ReturnType<typeof startStandIn>>;

beforeEach(async () => {
  made = aFleet();
  aws = await startStandIn([made.fleet]);
  vi.stubEnv("AWS_ENDPOINT_URL", aws.url);
});
afterEach(() => {
  vi.unstubAllEnvs();
  aws.close();
});

const questionNow = (scope = "account") => ({
  workspaces: [{ id: "main", state: stateIn({ name: "main", bytes: bytesOf(made.fleet.state()) }) }],
  scope,
  isAlone: true,
  access: {},
  regions: [],
});
const actions = () => new Set(aws.calls.splice(0).map(({ action }) => action));
const verdictOf = ({ head: { status, checked, notChecked, notRead }, findings }) => ({
  status,
  checked,
  notChecked,
  notRead,
  findings,
});

it("asks about images, types, keys and fleets before the groups and templates are listed", async () => {
  encryptRoot(made.web.launcher, DISK_KEY);
  const early = [
    "DescribeImages",
    "DescribeInstanceTypes",
    "DescribeInstanceTypeOfferings",
    "DescribeKey",
    "DescribeFleets",
  ];
  const slow = await listen(async (request, body, response) => {
    if (/^Describe(AutoScalingGroups|LaunchTemplate)/.test(callOf(request, body).action))
      await until("the early calls", () => early.every((each) => aws.calls.some(({ action }) => action === each)));
    const { "content-length": _length, ...headers } = request.headers;
    const answer = await fetch(aws.url + request.url, {
      method: request.method,
      headers,
      body: body.length ? body : undefined,
    });
    response.writeHead(answer.status).end(await answer.text());
  });
  vi.stubEnv("AWS_ENDPOINT_URL", slow.url);
  const question = questionNow();
  const { inventory, judged } = await readAndJudge(question).finally(slow.close);
  expect(judged).toBeDefined();
  expect(check({ ...question, inventory, now: new Date() }, [], [], judged).head.status).toBe("in-sync");
});

const SITUATIONS = {
  "in sync": () => {},
  "with every type": () => void addLaterTypes(made),
  "with an encrypted disk": () => encryptRoot(made.web.launcher, DISK_KEY),
  "where the state names another type and image": () =>
    Object.assign(made.web.launcher.state, { instance_type: "m7g.large", image_id: "ami-0dead000000000000" }),
  "where AWS has a type and an image that are gone": () =>
    Object.assign(made.web.launcher.aws.LaunchTemplateData, {
      InstanceType: "m1.none",
      ImageId: "ami-0dead000000000000",
    }),
};

for (const scope of ["state", "account"])
  it.each(Object.entries(SITUATIONS))(
    `gives the same answer by the same actions, in the scope ${scope}, %s`,
    async (_, arrange) => {
      arrange();
      const question = questionNow(scope);
      const late = check({ ...question, inventory: await readLive(question), now: new Date() }, [], []);
      const needed = actions();
      const { inventory, judged } = await askingOnce(aws, () => readAndJudge(question));
      expect(verdictOf(check({ ...question, inventory, now: new Date() }, [], [], judged))).toEqual(verdictOf(late));
      expect(actions()).toEqual(needed);
    },
  );
