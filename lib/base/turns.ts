import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";

const oneAtATime = pLimit(1);

/** For long arithmetic in a thread that many scans share. Their calls move on in between, and so do not time out. */
export const inItsTurn = <Result>(work: () => Result): Promise<Result> => oneAtATime(() => setImmediate().then(work));
