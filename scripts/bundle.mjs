// Bundles the command line, the server and its worker threads into dist/.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { billOfMaterials } from "./sbom.mjs";
import { shakeableSchemas } from "./sdk-schemas.mjs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const sourceDigest = createHash("sha256");
for (const file of readdirSync("lib", { recursive: true }).sort())
  if (/(?<!\.test)\.ts$/.test(file)) sourceDigest.update(readFileSync(`lib/${file}`));

mkdirSync("dist", { recursive: true });
for (const name of readdirSync("dist")) if (name.endsWith(".js")) rmSync(`dist/${name}`);
const { metafile } = await build({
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
  define: { SOURCE_DIGEST: JSON.stringify(sourceDigest.digest("hex")) },
  minifyWhitespace: true,
  minifySyntax: true,
  external: Object.keys(dependencies),
  banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  plugins: [shakeableSchemas],
metafile: true,
  logLevel: "warning",
});

// The parser of Terraform code. Its grammar's package would build a native module, so only this file is taken from it.
const COPIED = {
  "node_modules/web-tree-sitter/web-tree-sitter.wasm": "dist/tree-sitter.wasm",
  "node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm": "dist/hcl.wasm",
};
for (const [from, to] of Object.entries(COPIED)) copyFileSync(from, to);

const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
writeFileSync("dist/sbom.json", `${JSON.stringify(billOfMaterials([...bundled, ...Object.keys(COPIED)]), null, 2)}\n`);
