import { expect, it, vi } from "vitest";
import type { Pages } from "@/lib/catalog/listing";
import { CallQueue } from "./call-queue";

const ANSWERED: Pages = { responses: [{}] };
const REFUSED: Pages = { responses: [], failure: { status: "refused", reason: "Refused." } };
const THROTTLED: Pages = { responses: [], failure: { status: "failed", code: "RequestLimitExceeded" } };
const QUICK = { burst: 10, perSecond: 1000 };

const runAll = (queue: CallQueue, count: number, call: () => Promise<Pages>): Promise<Pages[]> =>
  Promise.all(Array.from({ length: count }, () => queue.run(call)));

it("never starts more calls than a bucket a quarter larger would allow, and says how long the rest will take", async () => {
  const queue = new CallQueue({ burst: 16, perSecond: 160 });
  const start = performance.now();
  const calls: { ms: number; waitMs: number }[] = [];
  await runAll(queue, 80, async () => {
    calls.push({ ms: performance.now() - start, waitMs: queue.waitMs });
    return ANSWERED;
  });
  expect(calls.filter(({ ms }, at) => at >= 20 + (ms / 1000) * 200)).toEqual([]);
  expect(calls.some(({ waitMs }) => waitMs > 0)).toBe(true);
  expect(queue.waitMs).toBe(0);
});

it("stops asking for an action that is only ever refused, but not for one that is refused for some ids", async () => {
  const never = vi.fn(async () => REFUSED);
  expect(await runAll(new CallQueue(QUICK), 200, never)).toEqual(Array(200).fill(REFUSED));
  expect(never.mock.calls.length).toBeLessThan(70);

  const once = vi.fn(async () => REFUSED).mockResolvedValueOnce(ANSWERED);
  await runAll(new CallQueue(QUICK), 100, once);
  expect(once).toHaveBeenCalledTimes(100);
});

it("gives a throttled call two more turns, once the action has been answered", async () => {
  const [queue, throttled] = [new CallQueue(QUICK), vi.fn(async () => THROTTLED)];
  expect(await queue.run(throttled)).toBe(THROTTLED);
  expect(throttled).toHaveBeenCalledTimes(1);
  await queue.run(async () => ANSWERED);
  expect(await queue.run(throttled)).toBe(THROTTLED);
  expect(throttled).toHaveBeenCalledTimes(4);
  expect(await queue.run(vi.fn(async () => ANSWERED).mockResolvedValueOnce(THROTTLED))).toBe(ANSWERED);
});
