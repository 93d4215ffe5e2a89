import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, expect, it } from "vitest";
import { freshPlace } from "../support/database";
import { listen } from "../support/http";
import { fleetdiff, launch, startServer } from "../support/program";

const receiver = await listen((_request, _body, response) => response.end());
afterAll(receiver.close);

/** A channel's address is encrypted, so a test alert proves that the secret opens the data. */
async function installed(env) {
  const server = await startServer(env);
  const { id } = await (await server.admin()).call("POST /channels", {
    kind: "slack",
    name: "chat",
    url: receiver.url,
  });
  await server.stop();
  return async function opens(now = env) {
    const again = await startServer(now);
    const response = await (await again.admin()).send(`POST /channels/${id}/tests`);
    await again.stop();
    return response.ok;
  };
}

it("rotates secret.key, and leaves data that opens wherever it is killed", async () => {
  const place = await freshPlace();
  const opens = await installed(place);
  const secret = () => readFileSync(join(place.FLEETDIFF_DATA, "secret.key"), "utf8");
  const [first, began] = [secret(), Date.now()];
  expect(await fleetdiff(["rotate-secret"], place)).toMatchObject({ status: 0 });
  const tookMs = Date.now() - began;
  expect(secret()).not.toBe(first);

  for (const share of [0.8, 0.9, 0.95]) {
    const rotation = launch(["rotate-secret"], place);
    await setTimeout(tookMs * share);
    await rotation.stop("SIGKILL");
    expect(await opens()).toBe(true);
  }
});

it("rotates a secret from the environment, and can be run again", async () => {
  const [old, fresh] = ["o".repeat(40), "n".repeat(40)];
  const place = { ...(await freshPlace()), FLEETDIFF_SECRET: old };
  const opens = await installed(place);
  for (const _ of [1, 2])
    expect(await fleetdiff(["rotate-secret"], { ...place, FLEETDIFF_NEW_SECRET: fresh })).toMatchObject({ status: 0 });
  expect(await opens({ ...place, FLEETDIFF_SECRET: fresh })).toBe(true);
  await expect(startServer(place)).rejects.toThrow(/secret/i);
});
