// Bundles the command line, the server and its worker threads into dist/.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "rolldown";
import { billOfMaterials } from "./sbom.mjs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const sourceDigest = createHash("sha256");
for (const file of readdirSync("lib", { recursive: true }).sort())
  if (/(?<!\.test)\.ts$/.test(file)) sourceDigest.update(readFileSync(`lib/${file}`));

const ENTRIES = {
  // Node starts CommonJS sooner than an ES module, which a small check notices. bin/ is CommonJS for the same reason.
  cli: { input: "lib/cli/main.ts", format: "cjs", extension: "cjs" },
  "db-worker": { input: "lib/store/database/db-worker.ts", format: "esm", extension: "js" },
  "task-worker": { input: "lib/jobs/task-worker.ts", format: "esm", extension: "js" },
};

mkdirSync("dist", { recursive: true });
for (const name of readdirSync("dist")) if (/\.c?js$/.test(name)) rmSync(`dist/${name}`);
// Each is built alone. Sharing files between them would cut the command line into dozens, and each delays its start.
const builds = Object.entries(ENTRIES).map(([name, { input, format, extension }]) =>
  build({
    input: { [name]: input },
    platform: "node",
    external: (id) => Object.keys(dependencies).some((each) => id === each || id.startsWith(`${each}/`)),
    preserveEntrySignatures: "allow-extension",
    // The ES modules of the AWS SDK, from which unused commands can be dropped.
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20", define: { SOURCE_DIGEST: JSON.stringify(sourceDigest.copy().digest("hex")) } },
    checks: { eval: false, ineffectiveDynamicImport: false, ineffectiveChunkOptimization: false },
    output: {
      dir: "dist",
      format,
      strict: true,
      entryFileNames: `${name}.${extension}`,
      chunkFileNames: `${name}-[name]-[hash].${extension}`,
      comments: { legal: true, annotation: false, jsdoc: false },
      // All that loads at the start is one file, and so is what every client of the SDK needs.
      codeSplitting: {
        groups: [
          { name: "start", tags: ["$initial"], priority: 1 },
          { name: "sdk", test: /node_modules.@(smithy|aws-sdk)\b/, minShareCount: 10 },
        ],
      },
      // Functions keep their names, for stack traces.
      minify: { mangle: { keepNames: { function: true, class: true } } },
      charset: "ascii",
    },
  }),
);
const chunks = (await Promise.all(builds)).flatMap(({ output }) => output);

// The parser of Terraform code. Its grammar's package would build a native module, so only this file is taken from it.
const COPIED = {
  "node_modules/web-tree-sitter/web-tree-sitter.wasm": "dist/tree-sitter.wasm",
  "node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm": "dist/hcl.wasm",
};
for (const [from, to] of Object.entries(COPIED)) copyFileSync(from, to);

const bundled = chunks.flatMap(({ moduleIds = [] }) => moduleIds).map((file) => relative(".", file));
writeFileSync("dist/sbom.json", `${JSON.stringify(billOfMaterials([...bundled, ...Object.keys(COPIED)]), null, 2)}\n`);
