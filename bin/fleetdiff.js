#!/usr/bin/env node
// Node 22 and later can keep what they compile. Their default place is the temporary folder, which other users can write to.
require("node:module").enableCompileCache?.(`${__dirname}/../.cache/compiled`);
require("../dist/cli.cjs");
