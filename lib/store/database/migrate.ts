import { readdirSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { InputError } from "@/lib/base/errors";
import { inTransaction } from "./database";
import { disconnectOtherVersions, MIGRATION_LOCK, storedVersion } from "./upgrade";

export const latestVersion = (directory: string): number =>
  Math.max(...readdirSync(directory).map((name) => Number.parseInt(name, 10) || 0));

export function refuseNewer(version: number, directory: string, what: string): void {
  const latest = latestVersion(directory);
  if (version > latest)
    throw new InputError(
      `${what} was written by a newer fleetdiff (format ${version}; this one knows up to ${latest}). It was left as it is. Upgrade fleetdiff.`,
    );
}

export async function migrateWithin(
  client: pg.PoolClient,
  directory: string,
  version = latestVersion(directory),
): Promise<void> {
  // The pattern is a glob, and the directory's name must not be read as one.
  const migrationPattern = join(directory.replace(/[[\]{}()*?!+@]/g, "\\$&"), "*.sql");
  // It is an ES module, which not every Node lets CommonJS require.
  const { default: Postgrator } = await import("postgrator");
  await new Postgrator({
    driver: "pg",
    migrationPattern,
    newline: "LF",
    execQuery: (query) => client.query(query),
  }).migrate(String(version));
}

/** All pending migrations or none, and in one process at a time. */
export async function migrate(
  pool: pg.Pool,
  directory: string,
  beforeChange: (version: number) => Promise<void>,
): Promise<void> {
  const version = await storedVersion(pool);
  refuseNewer(version, directory, "This database");
  if (version === latestVersion(directory)) return;
  if (version > 0) await beforeChange(version);
  await inTransaction(pool, MIGRATION_LOCK, async (client) => {
    await disconnectOtherVersions(client);
    await migrateWithin(client, directory);
  });
}
