// Every transfer has a size limit, a deadline and a least speed, so that no peer can hold fleetdiff up for good.
import { LIMITS, refuseOversize } from "./limits";

export interface Pace {
  /** How far it may fall behind the least speed. A peer that stalls is dropped after this long. */
  slackMs: number;
  deadlineMs: number;
}

export const LEAST_BYTES_PER_SECOND = 10_000;
export const FILE_PACE: Pace = { slackMs: 15_000, deadlineMs: 15 * 60_000 };

/** The name makes the AWS SDK try again, as it does after its own time-outs. */
export class TooSlowError extends Error {
  override name = "TimeoutError";
}

type Source = AsyncIterable<Uint8Array> & { destroy?(): unknown };

export async function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    // One more turn of the event loop, in case it was this process that was busy, and the bytes are waiting.
    timer = setTimeout(
      () => setImmediate(reject, new TooSlowError("the transfer stalled or was too slow")),
      milliseconds,
    );
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Only time spent waiting for the peer counts, so a reader that pauses is not held against it. */
export async function* atPace(source: Source, { slackMs, deadlineMs }: Pace): AsyncGenerator<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  let [slackLeft, timeLeft] = [slackMs, deadlineMs];
  try {
    for (;;) {
      const asked = performance.now();
      const { done, value } = await within(Math.min(slackLeft, timeLeft), chunks.next());
      if (done) return;
      const waited = performance.now() - asked;
      timeLeft -= waited;
      slackLeft = Math.min(slackMs, slackLeft - waited + (value.length * 1000) / LEAST_BYTES_PER_SECOND);
      yield value;
    }
  } finally {
    source.destroy?.();
  }
}

/** Stops at the limit, whatever length was announced. */
export async function* upTo(
  chunks: AsyncIterable<Uint8Array>,
  what: string,
  limit: number,
): AsyncGenerator<Uint8Array> {
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    refuseOversize(length, limit, what);
    yield chunk;
  }
}

export async function readWhole(
  chunks: AsyncIterable<Uint8Array>,
  what: string,
  limit: number = LIMITS.fileBytes,
): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  for await (const chunk of upTo(chunks, what, limit)) parts.push(chunk);
  return Buffer.concat(parts);
}
