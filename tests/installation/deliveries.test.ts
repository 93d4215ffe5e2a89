import { SMTPServer } from "smtp-server";
import { afterAll, expect, it, vi } from "vitest";
import { deliver, testChannel } from "@/lib/jobs/deliver";
import { createChannel, failingChannels, listChannels, listDeliveries } from "@/lib/store/alerts/channels";
import { freePort, listen } from "../support/http";
import { startWatch } from "../support/watch";

const { store, services, close } = await startWatch();
const port = await freePort();
const [mails, logins] = [[], []];
const refusals = { "gone@example.com": 550, "full@example.com": 451 };
const smtp = new SMTPServer({
  authOptional: true,
  disableReverseLookup: true,
  onAuth: ({ username, password }, _session, done) => done(null, { user: logins.push([username, password]) }),
  onRcptTo: ({ address }, _session, done) =>
    done(refusals[address] && Object.assign(new Error("not now"), { responseCode: refusals[address] })),
  onData: (stream, { envelope }, done) =>
    stream.resume().on("end", () => done(void mails.push(envelope.rcptTo.map(({ address }) => address)))),
}).on("error", () => {});
smtp.listen(port, "127.0.0.1");
afterAll(() => close().finally(() => smtp.close()));

const channel = async (settings) =>
  (
    await createChannel(
      store,
      { name: "channel", accounts: [], teams: [], minSeverity: "low", reminders: false },
      settings,
    )
  ).id;
const mailChannel = (more) =>
  channel({ kind: "email", from: "fleetdiff@example.com", to: ["ops@example.com"], ...more });
const healthOf = async (id) => (await listChannels(store)).find((each) => each.id === id);
const message = JSON.stringify({ event: "findings", title: "News", path: "/", total: 0, findings: [] });

it("says who was refused, and sends again only to those refused for now", async () => {
  const channelId = await mailChannel({
    host: "127.0.0.1",
    port,
    security: "none",
    to: ["ops@example.com", ...Object.keys(refusals)],
  });
  const { id } = await store.db.delivery.create({ data: { channelId, message } });
  await deliver(services, id, new Date(Date.now() + 1000));
  expect(await listDeliveries(store)).toMatchObject([
    {
      status: "pending",
      error: expect.stringMatching(/gone@example.com was refused \(550.*full@example.com was refused \(451/),
    },
  ]);
  delete refusals["full@example.com"];
  await deliver(services, id, new Date(Date.now() + 60_000));
  expect(mails).toEqual([["ops@example.com"], ["full@example.com"]]);
  expect(await listDeliveries(store)).toMatchObject([
    { status: "failed", dueAt: null, error: "gone@example.com was refused (550 not now)." },
  ]);
});

it("keeps a channel's health on the channel, and sends the login of its address", async () => {
  const seen = { status: 500 };
  const receiver = await listen(({ headers }, _body, response) => {
    seen.authorization = headers.authorization;
    response.writeHead(seen.status).end();
  });
  const id = await channel({ kind: "webhook", secret: "s", url: receiver.url.replace("//", "//ops:p%40ss%@") });
  await expect(testChannel(services, id)).rejects.toThrow("HTTP 500");
  expect(seen.authorization).toBe(`Basic ${btoa("ops:p@ss%")}`);
  expect(await healthOf(id)).toMatchObject({ error: expect.stringContaining("500"), failingSince: expect.any(Date) });
  expect(await failingChannels(store)).toContainEqual(expect.objectContaining({ id }));
  seen.status = 200;
  await testChannel(services, id);
  expect(await healthOf(id)).toMatchObject({ error: null, failingSince: null, sentAt: expect.any(Date) });
  receiver.close();
});

it("sends a password with % and / as it is", async () => {
  // The mail server's certificate is its library's own.
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
  await testChannel(services, await mailChannel({ host: "127.0.0.1", port, user: "ops", password: "50%/off" }));
  await testChannel(services, await mailChannel({ url: `smtp://ops:50%off@127.0.0.1:${port}` }));
  vi.unstubAllEnvs();
  expect(logins).toEqual([
    ["ops", "50%/off"],
    ["ops", "50%off"],
  ]);
});

it.each([
  ["starttls", /TLS certificate/],
  ["tls", /does not speak TLS on that port/],
])("says when TLS is the cause, with %s", async (security, cause) => {
  await expect(testChannel(services, await mailChannel({ host: "127.0.0.1", port, security }))).rejects.toThrow(cause);
});
