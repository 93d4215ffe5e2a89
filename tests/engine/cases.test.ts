import { expect, it } from "vitest";
import { alarms, CASE_NAMES, caseNamed, findingsOf } from "../support/cases";

const matches = (expected, { resource, verdict, attribute = "" }) =>
  expected.resource === resource &&
  expected.verdict === verdict &&
  (!expected.attribute || [expected.attribute].flat().some((path) => `${attribute}.`.startsWith(`${path}.`)));

it.each(CASE_NAMES)("%s", async (name) => {
  const { files, findings: expected, tolerated = [] } = caseNamed(name);
  const reported = await findingsOf(files);
  expect(
    expected.filter((each) => !reported.some((finding) => matches(each, finding))),
    "missed",
  ).toEqual([]);
  expect(
    alarms(reported).filter((finding) => ![...expected, ...tolerated].some((each) => matches(each, finding))),
    "false alarms",
  ).toEqual([]);
});
