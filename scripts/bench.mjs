// Bundles bench/ and runs it. The bundle lies one level down, as dist/ does, so it finds the migrations.
import { build } from "esbuild";

await build({
  entryPoints: { bench: "bench/main.ts", "bare-listings": "bench/bare-listings.ts" },
  outdir: ".cache",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  packages: "external",
  format: "esm",
  platform: "node",
  logLevel: "warning",
});
await import("../.cache/bench.mjs");
