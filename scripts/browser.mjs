// Finds a Chromium for the browser tests or installs one, says which, and notes it for playwright.config.ts.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, name));
const find = () =>
  [
    process.env.CHROMIUM_PATH,
    ...NAMES.flatMap(onPath),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
const run = (command, ...args) =>
  spawnSync(command, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });

if (!find() && process.getuid?.() === 0 && onPath("apt-get").some(existsSync)) {
  console.log("No Chromium was found. Installing the system's package.");
  run("apt-get", "update", "-qq");
  run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core");
}
if (!find()) {
  console.log("No Chromium was found. Installing Playwright's.");
  run(process.execPath, "node_modules/@playwright/test/cli.js", "install", "chromium");
}
const path = find();
if (!path) {
  console.error("No Chromium could be installed. Install one, or name it in CHROMIUM_PATH.");
  process.exit(1);
}
console.log(`The browser tests use ${path}.`);
mkdirSync(".cache", { recursive: true });
writeFileSync(".cache/chromium", path);
