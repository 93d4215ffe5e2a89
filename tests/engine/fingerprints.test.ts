// Reviews, history and alerts hang on these. A line that moves needs lib/watch/matching.ts to carry its finding over.
import { expect, it } from "vitest";
import { CASE_NAMES, caseNamed, findingsOf } from "../support/cases";

it("pins the fingerprint and value digest of every finding of every case", async () => {
  const lines = [];
  for (const name of CASE_NAMES)
    for (const { fingerprint, valuesDigest, rule, resource, attributeKey = "" } of await findingsOf(
      caseNamed(name).files,
    ))
      lines.push([name, rule, resource, attributeKey, fingerprint, valuesDigest].join("\t"));
  await expect(`${lines.sort().join("\n")}\n`).toMatchFileSnapshot("../fixtures/fingerprints.tsv");
});
