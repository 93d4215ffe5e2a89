// Bundles bench/ and runs it. The bundle lies one level down, as dist/ does, so it finds the migrations.
import { build } from "rolldown";

for (const [name, input] of Object.entries({ bench: "bench/main.ts", "bare-listings": "bench/bare-listings.ts" }))
  await build({
    input: `./${input}`,
    platform: "node",
    tsconfig: "tsconfig.json",
    external: /^(?!@\/)[@\w]/,
    checks: { ineffectiveDynamicImport: false },
    output: { file: `.cache/${name}.mjs`, codeSplitting: false },
  });
await import("../.cache/bench.mjs");
