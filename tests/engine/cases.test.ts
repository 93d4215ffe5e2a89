import { expect, it } from "vitest";
import { alarms, CASE_NAMES, caseNamed, checkFiles } from "../support/cases";

const isOneOf = (allowed, value) => allowed === undefined || [allowed].flat().includes(value);

const matches = (expected, finding) =>
  isOneOf(expected.resource, finding.resource) &&
  expected.verdict === finding.verdict &&
  isOneOf(expected.severity, finding.severity) &&
  (!expected.attribute || [expected.attribute].flat().some((path) => `${finding.attribute}.`.startsWith(`${path}.`))) &&
  (expected.mentions ?? []).every((words) => JSON.stringify(finding).includes(words));

it.each(CASE_NAMES)("%s", async (name) => {
  const { files, findings: expected, tolerated = [], complete, notChecked = [] } = caseNamed(name);
  const { head, findings } = await checkFiles(files);
  const missed = expected.filter((each) => !findings.some((finding) => matches(each, finding)));
  const falseAlarms = alarms(findings).filter(
    (finding) => ![...expected, ...tolerated].some((each) => matches(each, finding)),
  );
  expect({ missed, falseAlarms }).toEqual({ missed: [], falseAlarms: [] });
  if (complete) expect(findings.filter(({ verdict }) => verdict === "unknown")).toEqual([]);
  for (const resources of notChecked)
    expect(head.notChecked.some(({ resource }) => isOneOf(resources, resource))).toBe(true);
});
