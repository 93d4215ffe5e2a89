import { expect, it } from "vitest";
import { catchUp, nextRuns } from "./schedule";

it("keeps the local hour across a change of the clocks", () => {
  expect(nextRuns("0 6 * * *", "Europe/Berlin", new Date("2026-10-23T12:00Z"), 2)).toEqual([
    new Date("2026-10-24T04:00Z"),
    new Date("2026-10-25T05:00Z"),
  ]);
});

it("counts the runs that passed during downtime", () => {
  expect(catchUp("0 * * * *", "UTC", new Date("2026-01-01T01:00Z"), new Date("2026-01-01T05:30Z"))).toEqual({
    missed: 4,
    next: new Date("2026-01-01T06:00Z"),
  });
});

it.each([
  ["* * * * * *", "UTC", /five fields/],
  ["0 0 31 2 *", "UTC", /never/],
  ["0 6 * * *", "Mars/Olympus", /not a time zone/],
])("refuses %s in %s", (cron, zone, message) => expect(() => nextRuns(cron, zone, new Date(), 1)).toThrow(message));
