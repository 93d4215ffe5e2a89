import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { RULE_NAMES } from ".";

const files = readdirSync("lib/engine/rules", { recursive: true }).filter((path) => path.includes("/"));

it("has one file for each rule, and no rule that the index lacks", () => {
  const names = files.filter((path) => !path.endsWith(".test.ts")).map((path) => path.replace(/^.*\/|\.ts$/g, ""));
  expect(names.sort()).toEqual([...RULE_NAMES].sort());
});

it.each(RULE_NAMES)("has a test beside %s", (name) => {
  const test = files.find((path) => path.endsWith(`/${name}.test.ts`));
  expect(readFileSync(`lib/engine/rules/${test}`, "utf8")).toContain("testRule(");
});
