import { afterEach, expect, it, vi } from "vitest";
import { progressOfReading } from "./read-aws";

afterEach(() => vi.unstubAllGlobals());

function written(isTTY: boolean, waitsMs: number[]): string[] {
  const lines: string[] = [];
  const stderr = { isTTY, write: (text: string) => lines.push(text.replace("\r\x1b[K", "")) };
  vi.stubGlobal("process", Object.create(process, { stderr: { value: stderr } }));
  const show = progressOfReading("AWS");
  show({ listings: { done: 3, total: 20 }, calls: { done: 3, total: 12 } });
  for (const ms of waitsMs) {
    const wait = { action: "ec2:DescribeInstanceAttribute", ms };
    show({ listings: { done: 20, total: 20 }, calls: { done: 140, total: 5054 }, wait });
  }
  return lines;
}

it("shows a terminal the listings, and then the calls", () => {
  expect(written(true, [305_000, 12_000])).toEqual([
    "Reading AWS: 3 of 20 listings",
    "Reading AWS: 140 of 5054 calls, about 5 minutes left",
    "Reading AWS: 140 of 5054 calls, about 15 seconds left",
  ]);
});

it("tells a log once of a long wait, and nothing of a short one", () => {
  expect(written(false, [305_000, 300_000])).toEqual([
    expect.stringMatching(/about 5 minutes: ec2:DescribeInstanceAttribute/),
  ]);
  expect(written(false, [2000])).toEqual([]);
});
