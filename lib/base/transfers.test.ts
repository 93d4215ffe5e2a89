import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import { atPace, readWhole } from "./transfers";

async function* sending(bytes, everyMs, times) {
  for (let sent = 0; sent < times; sent++) yield await setTimeout(everyMs, Buffer.alloc(bytes));
}
const read = (source, pace) => readWhole(atPace(source, pace), "It");

it("drops a peer that trickles, though it never pauses for long", () =>
  expect(read(sending(1, 20, 1000), { slackMs: 200, deadlineMs: 60_000 })).rejects.toThrow("too slow"));

it("drops a fast peer at the deadline", () =>
  expect(read(sending(10_000, 20, 1000), { slackMs: 60_000, deadlineMs: 200 })).rejects.toThrow("too slow"));

it("does not hold the reader's own pauses against the peer", async () => {
  let chunks = 0;
  for await (const _ of atPace(sending(1, 0, 2), { slackMs: 500, deadlineMs: 500 })) chunks += await setTimeout(600, 1);
  expect(chunks).toBe(2);
});
