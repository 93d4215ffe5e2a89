// Bundles the command line, the server and its worker threads into dist/.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    cli: "lib/cli/main.ts",
    "db-worker": "lib/store/database/db-worker.ts",
    "task-worker": "lib/jobs/task-worker.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // The ES modules of the AWS SDK, from which unused commands can be dropped.
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  external: Object.keys(dependencies),
  banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  logLevel: "warning",
});
