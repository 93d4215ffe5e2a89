import { sha256 } from "@/lib/base/digests";
import type { Store } from "../store";

/** Counts one attempt, and says whether it is still within the limit. Shared by all processes. */
export async function withinRate({ db }: Store, key: string, limit: number, windowMs: number): Promise<boolean> {
  const now = new Date();
  const [row] = await db.$queryRaw<{ count: number }[]>`
    INSERT INTO "RateLimit" AS r VALUES (${sha256(key)}, 1, ${new Date(now.getTime() + windowMs)})
    ON CONFLICT (key) DO UPDATE SET count = CASE WHEN r."resetAt" < ${now} THEN 1 ELSE r.count + 1 END,
      "resetAt" = CASE WHEN r."resetAt" < ${now} THEN excluded."resetAt" ELSE r."resetAt" END
    RETURNING count`;
  return (row?.count ?? 0) <= limit;
}

export async function forgiveAttempts({ db }: Store, key: string, all: boolean): Promise<void> {
  await db.rateLimit.updateMany({ where: { key: sha256(key) }, data: { count: all ? 0 : { decrement: 1 } } });
}
