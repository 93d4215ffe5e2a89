// Serves a throwaway installation with sample data. Next reloads the pages; a change under lib/ restarts the server.
import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { watch } from "node:fs";
import { createInterface } from "node:readline";

const env = { FLEETDIFF_DATA: ".cache/dev", FLEETDIFF_LOG_LEVEL: "warn", ...process.env, FLEETDIFF_DEVELOPMENT: "1" };

async function setUp(link) {
  const { origin, searchParams } = new URL(link);
  const admin = { email: "admin@example.com", password: randomBytes(12).toString("hex") };
  const body = JSON.stringify({ ...admin, secret: searchParams.get("secret") });
  const joined = await fetch(`${origin}/api/auth/join`, { method: "POST", body });
  const cookie = joined.headers.getSetCookie().map((each) => each.split(";")[0]);
  const loaded = await fetch(`${origin}/api/v1/samples`, { method: "POST", headers: { cookie: cookie.join("; ") } });
  if (!loaded.ok) throw new Error(`The sample data could not be loaded: ${await loaded.text()}`);
  console.error(`The sample data is loaded. Sign in as ${admin.email} with ${admin.password}`);
  console.error(`To start afresh, delete ${env.FLEETDIFF_DATA}.`);
}

function start() {
  const child = spawn(process.execPath, ["bin/fleetdiff.js", "serve"], { env, stdio: ["ignore", "inherit", "pipe"] });
  createInterface({ input: child.stderr }).on("line", (line) => {
    if (line.includes("/join?secret=")) setUp(line.trim()).catch(console.error);
    else if (!line.includes("one-time link")) console.error(line);
  });
  return { child, exited: once(child, "exit") };
}

let server = start();
let restarts = Promise.resolve();
let pending;

function stop() {
  server.child.kill();
  return server.exited;
}

async function restart() {
  await stop();
  const { status } = spawnSync(process.execPath, ["scripts/ensure.mjs", "--no-pages"], { stdio: "inherit" });
  if (status === 0) server = start();
}

for (const directory of ["lib", "prisma"])
  watch(directory, { recursive: true }, (_event, file) => {
    if (/generated|\.test\.ts$/.test(file ?? "")) return;
    clearTimeout(pending);
    pending = setTimeout(() => {
      restarts = restarts.then(restart);
    }, 300);
  });

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop().then(() => process.exit()));
