// Installs and builds whatever is out of date. It runs before anything is installed, so it uses only built-ins.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// Any existing file as the schema engine keeps Prisma from downloading one, which generating does not need.
const env = {
  ...process.env,
  NEXT_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};

function run(command, ...args) {
  // Standard output is left to whatever runs next, such as npm pack.
  const { status } = spawnSync(command, args, { env, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
const node = (...args) => run(process.execPath, ...args);
const npm = (...args) => (process.env.npm_execpath ? node(process.env.npm_execpath, ...args) : run("npm", ...args));

const filesUnder = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((name) => filesUnder(join(path, name)))
    : [path];

function step(stamp, inputs, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder))
    if (!/store.generated|\.test\.ts$/.test(file)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  work();
  writeFileSync(stamp, digest);
}

const isInstalled = process.argv.includes("--no-install") && existsSync("node_modules/rolldown");
step("node_modules/.stamp", ["package-lock.json"], () => {
  if (!isInstalled)
    npm(
      "ci",
      "--include=dev",
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      "--global=false",
      "--dry-run=false",
      `--prefix=${process.cwd()}`,
    );
});

step("lib/store/generated/.stamp", ["package-lock.json", "prisma/schema.prisma"], () =>
  node("node_modules/prisma/build/index.js", "generate"),
);

// Of lib/, pages take only types, the base and the model.
if (!process.argv.includes("--no-pages"))
  step(
    ".next/.stamp",
    ["package-lock.json", "app", "components", "lib/base", "lib/model", "next.config.js", "postcss.config.js"],
    () => {
      node("node_modules/next/dist/bin/next", "build");
      if (existsSync(".next/node_modules"))
        throw new Error("app/ imports a server package, which npm pack would drop.");
    },
  );

// The pages count too, since the bill of materials names what they import.
step("dist/.stamp", ["package-lock.json", "package.json", "app", "components", "lib", "prisma", "scripts"], () =>
  node("scripts/bundle.mjs"),
);

// It takes many times as long as the bundle, so in development it is not made again at each change.
if (!process.argv.includes("--no-pages") || !existsSync("dist/answers.json"))
  step("dist/.answers-stamp", ["package-lock.json", "lib", "prisma", "scripts/answers.mjs"], () =>
    node("scripts/answers.mjs"),
  );
