import type pg from "pg";
import PgBoss from "pg-boss";

export interface Handler {
  concurrency: number;
  handle(key: string): Promise<unknown>;
}

export interface Queue<Name extends string> {
  /** A key that is waiting already is not added again. */
  add(name: Name, keys: string[], options?: { delayMs?: number; isUrgent?: boolean }): Promise<void>;
  /** Starts as many waiting jobs as there is room for. */
  pump(): Promise<void>;
  /** Takes no more jobs, and waits for those in hand. */
  drain(): Promise<void>;
}

/**
 * A job only says where to look. The rows that it names are the truth, and handlers claim those, so a job that is
 * lost or repeated does no harm and pg-boss need not retry.
 */
export async function openQueue<Name extends string>(
  pool: pg.Pool,
  handlers: Record<Name, Handler>,
  onError: (error: unknown) => void,
): Promise<Queue<Name>> {
  const db = { executeSql: (text: string, values: unknown[]) => pool.query(text, values) };
  const boss = new PgBoss({
    db,
    schedule: false,
    maintenanceIntervalSeconds: 300,
    archiveCompletedAfterSeconds: 600,
    deleteAfterHours: 1,
  });
  await boss.on("error", onError).start();
  const lanes = (Object.keys(handlers) as Name[]).map((name) => ({
    name,
    ...handlers[name],
    running: new Map<string, Promise<void>>(),
    fetching: Promise.resolve(),
  }));
  for (const { name } of lanes)
    await boss.createQueue(name, { name, policy: "short", retryLimit: 0, expireInSeconds: 6 * 3600 });
  let isDraining = false;

  async function start(lane: (typeof lanes)[number]): Promise<void> {
    const batchSize = lane.concurrency - lane.running.size;
    if (isDraining || batchSize <= 0) return;
    for (const { id, data } of await boss.fetch<{ key: string }>(lane.name, { batchSize })) {
      const done = lane
        .handle(data.key)
        .catch(onError)
        .then(() => boss.deleteJob(lane.name, id))
        .catch(onError)
        .then(() => {
          lane.running.delete(id);
          void fill(lane);
        });
      lane.running.set(id, done);
    }
  }
  function fill(lane: (typeof lanes)[number]): Promise<void> {
    lane.fetching = lane.fetching.then(() => start(lane)).catch(onError);
    return lane.fetching;
  }

  return {
    async add(name, keys, { delayMs = 0, isUrgent = false } = {}) {
      const startAfter = delayMs > 0 ? new Date(Date.now() + delayMs) : undefined;
      if (keys.length > 0)
        await boss.insert(
          keys.map((key) => ({
            name,
            data: { key },
            singletonKey: startAfter ? `${key} later` : key,
            startAfter,
            priority: Number(isUrgent),
          })),
        );
    },
    pump: async () => void (await Promise.all(lanes.map(fill))),
    async drain() {
      isDraining = true;
      await Promise.all(lanes.map(({ fetching }) => fetching));
      await Promise.all(lanes.flatMap(({ running }) => [...running.values()]));
      await boss.stop({ graceful: false, close: false });
    },
  };
}
