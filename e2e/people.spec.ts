import { expect } from "@playwright/test";
import { ADMIN, join } from "../tests/support/program";
import { actAs, answerDialog, button, fill, test } from "./support/test";

test("asks before a role changes, and shows the tokens that go with it", async ({ page, serve }) => {
  const server = await serve();
  const admin = await server.admin();
  const person = { email: "second@example.com", password: ADMIN.password };
  const { link: invitation } = await admin.call("POST /invitations", { email: person.email, role: "admin" });
  const second = await join(server.url, invitation, person);
  for (const name of ["laptop", "pipeline"]) await second.call("POST /tokens", { name, scopes: ["push", "admin"] });
  await actAs(page, admin);
  await page.goto(`${server.url}/settings/people`);
  await button(page, `Change the role of ${person.email}`).click();
  await page.getByLabel("Role", { exact: true }).press("ArrowUp");
  await page.getByLabel("Keep pipeline").check();
  expect((await admin.call("GET /people")).items.map(({ role }) => role)).toEqual(["admin", "admin"]);
  await answerDialog(page, {}, "Change the role");
  expect((await admin.call("GET /tokens")).items).toMatchObject([{ name: "pipeline", scopes: ["push"] }]);

  await page.goto(`${server.url}/settings/password`);
  await fill(page, { "Current password": ADMIN.password, "New password": "another long password" });
  await button(page, "Change the password").click();
  await expect(page.getByText("Changed.")).toBeVisible();

  await page.route("**/sign-out", (route) => route.fulfill({ status: 502, body: "Bad gateway" }), { times: 1 });
  await page.getByRole("button", { name: ADMIN.email }).first().click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("dialog")).toContainText("You are still signed in");
  await button(page, "Try again").click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});
