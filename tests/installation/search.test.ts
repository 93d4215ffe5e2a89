import { afterAll, expect, it } from "vitest";
import { freshPlace } from "../support/database";
import { startServer } from "../support/program";

const server = await startServer(await freshPlace());
afterAll(() => server.stop());
const admin = await server.admin();
await admin.call("POST /samples");
await admin.settle();

const search = (q) => admin.call(`GET /search?q=${encodeURIComponent(q)}`);
const addressesFor = async (q) => (await search(q)).resources.map(({ address }) => address);

it.each([
  "module.checkout.aws_launch_template.this",
  "checkout-profile",
  "lt-0fc644205db02e237",
  "arn:aws:ec2:eu-west-1:000000000101:launch-template/lt-0fc644205db02e237",
  "CHECKOUT lt-0FC6",
])("finds a resource at every keystroke of %s", async (whole) => {
  const template = "module.checkout.aws_launch_template.this";
  expect(await addressesFor(whole)).toContain(template);
  for (let length = 3; length < whole.length; length++) {
    const typed = whole.slice(0, length);
    const found = await addressesFor(typed);
    // A full list has no room for every match.
    expect(found.length === 20 || found.includes(template), typed).toBe(true);
  }
});

it("finds accounts by name, team and id", async () => {
  for (const q of ["Analytics", "data", "0102"])
    expect((await search(q)).accounts, q).toMatchObject([{ name: "analytics-prod" }]);
});

it.each(["%", "checkout' | 'web", "check-out", "!(a & b):*", "\\"])("takes %s as text", async (q) =>
  expect(await search(q)).toEqual({ accounts: [], resources: [] }),
);
