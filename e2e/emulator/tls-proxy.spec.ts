import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { expect } from "@playwright/test";
import { button, createFirstAdmin, exported, link, test } from "../support/test";

test.use({ ignoreHTTPSErrors: true });

test("behind a TLS proxy that does not pass the host on", async ({ page, serve }) => {
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -days 1 -keyout - -out -";
  const pem = execFileSync("openssl", request.split(" "), { stdio: "pipe" });
  const proxy = createServer({ key: pem, cert: pem });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const publicUrl = `https://127.0.0.1:${proxy.address().port}`;
  const server = await serve({ FLEETDIFF_PUBLIC_URL: publicUrl, FLEETDIFF_TRUST_PROXY: "true" });
  proxy.on("request", (incoming, response) => {
    const { host: _host, ...passed } = incoming.headers;
    const headers = { ...passed, "x-forwarded-for": "192.0.2.7", "x-forwarded-proto": "https" };
    const onward = forward(server.url, { method: incoming.method, path: incoming.url, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => response.destroy()));
  });

  const login = await page.goto(`${publicUrl}/findings`);
  expect(page.url()).toContain(`${publicUrl}/login`);
  expect(login.headers()["strict-transport-security"]).toContain("max-age");
  expect(server.link).toContain(publicUrl);
  await createFirstAdmin(page, server);
  expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true, sameSite: "Lax" }]);
  await button(page, "Try with sample data").click();
  await expect(page.getByText("Open findings, day by day")).toBeVisible();
  await link(page, "Findings").click();
  await page.waitForURL(`${publicUrl}/findings`);
  expect(JSON.parse(await exported(page, "JSON")).counts.broken).toBeGreaterThan(0);
});
