import { STORED } from "@/lib/model/installation/documents";
import type { Tx } from "./database/database";
import type { Store } from "./store";

export interface Settings {
  snapshotDays: number;
  /** Sign-offs with their evidence, closed findings, scans and the audit log. */
  evidenceMonths: number;
  reviewDays: number;
}

const DEFAULTS: Settings = { snapshotDays: 90, evidenceMonths: 15, reviewDays: 7 };

export async function getSettings({ db }: Store): Promise<Settings> {
  const row = await db.setting.findUnique({ where: { key: "settings" } });
  return { ...DEFAULTS, ...(row && STORED.settings(row.value)) };
}

export async function saveSettings({ db }: Store, settings: Settings): Promise<Settings> {
  const value = JSON.stringify(settings);
  await db.setting.upsert({ where: { key: "settings" }, create: { key: "settings", value }, update: { value } });
  return settings;
}

/** True for one caller in each interval, across all processes. */
export async function takeTurn(db: Tx, name: string, intervalMs: number, now: Date): Promise<boolean> {
  const due = new Date(now.getTime() - intervalMs).toISOString();
  const changed = await db.$executeRaw`
    INSERT INTO "Setting" VALUES (${`turn:${name}`}, ${now.toISOString()})
    ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE "Setting".value <= ${due}`;
  return changed > 0;
}
