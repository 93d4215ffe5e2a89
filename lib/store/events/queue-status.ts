import { plainText } from "@/lib/base/search";
import type { Store } from "@/lib/store/store";

const KEY = "eventQueueProblem";

/** A reader that fails says so every minute. Once it is silent, it has been switched off. */
const CURRENT_MS = 5 * 60_000;

/** Without a reason, the queue is being read again. */
export async function noteQueueProblem({ db }: Store, reason: string | undefined, now: Date): Promise<void> {
  const value = plainText(`${now.toISOString()} ${reason}`);
  if (reason) await db.setting.upsert({ where: { key: KEY }, create: { key: KEY, value }, update: { value } });
  else await db.setting.deleteMany({ where: { key: KEY } });
}

/** Why the queue of events is not being read, if it should be. */
export async function eventQueueProblem({ db }: Store): Promise<string | undefined> {
  const row = await db.setting.findUnique({ where: { key: KEY } });
  const [at = "", ...reason] = row?.value.split(" ") ?? [];
  return Date.now() - Date.parse(at) < CURRENT_MS ? reason.join(" ") : undefined;
}
