import { randomBytes } from "node:crypto";
import pg from "pg";
import { type Installation, openInstallation } from "@/lib/server/installation";
import { readSettings } from "@/lib/server/settings";
import { required } from "./env";
import { scratch, scratchWithDatabase } from "./scratch";

export type Place = { FLEETDIFF_DATA: string; DATABASE_URL?: string };
export const DATABASES = ["embedded", "postgres"] as const;

export async function onPostgres(sql: string, url = required("TEST_POSTGRES_URL")): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

/** The settings of an empty installation. */
export async function freshPlace(kind = process.env.TEST_DATABASE ?? "embedded", options = ""): Promise<Place> {
  if (kind === "embedded") return { FLEETDIFF_DATA: scratchWithDatabase() };
  const name = `test_${randomBytes(6).toString("hex")}`;
  await onPostgres(`CREATE DATABASE ${name} ${options}`);
  return { FLEETDIFF_DATA: scratch(), DATABASE_URL: new URL(name, required("TEST_POSTGRES_URL")).href };
}

export const openPlace = (place: Place, migrations?: string): Promise<Installation> =>
  openInstallation(readSettings({}, place), () => {}, migrations);

/** Every row of every table, the queue's too, as text. */
export async function dumpOf(place: Place): Promise<Record<string, string[]>> {
  const { pool, close } = await openPlace(place);
  const dump: Record<string, string[]> = {};
  const { rows: tables } = await pool.query(
    "SELECT format('%I.%I', schemaname, tablename) AS path, tablename FROM pg_tables WHERE schemaname IN ('public', 'pgboss')",
  );
  for (const { path, tablename } of tables)
    dump[tablename] = (await pool.query(`SELECT row_to_json(t)::text AS line FROM ${path} t`)).rows
      .map(({ line }) => line)
      .sort();
  await close();
  return dump;
}
