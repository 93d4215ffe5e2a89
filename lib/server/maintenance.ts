// What an operator does from the command line: directly, or through the running server that owns the embedded database.
import { createReadStream, existsSync } from "node:fs";
import type { IncomingMessage, RequestListener } from "node:http";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { InputError } from "@/lib/model/errors";
import { beginAudit } from "@/lib/store/audit";
import { restoreBackup, writeBackup } from "@/lib/store/backup";
import { storedVersion } from "@/lib/store/migrate";
import { invite } from "@/lib/store/people";
import type { Store } from "@/lib/store/store";
import { digestKeyOf, Vault } from "@/lib/store/vault";
import { type Installation, MIGRATIONS, openAsItIs, openInstallation } from "./installation";
import { askOwner } from "./lock";
import { adoptSecret, storedSecret } from "./secret";
import { publicUrlOf, type Settings } from "./settings";

const quietly = (): void => {};

async function recoveryLink(store: Store, publicUrl: string, email: string): Promise<string> {
  await beginAudit(store, "command line", "Make a recovery link", email, "done");
  return `${publicUrl}/join?secret=${await invite(store, "recovery", "admin", email)}`;
}

export const answerCommands =
  ({ pool, store, secret }: Installation, publicUrl: string): RequestListener =>
  (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "/", "http://owner");
    const work =
      pathname === "/backup"
        ? writeBackup(pool, response, searchParams.get("key") === "true" ? secret : undefined)
        : recoveryLink(store, publicUrl, searchParams.get("email") ?? "").then((link) => response.end(link));
    work.catch(() => response.destroy());
  };

async function ownerAnswer(settings: Settings, path: string): Promise<IncomingMessage | undefined> {
  const { DATABASE_URL, FLEETDIFF_DATA } = settings;
  if (DATABASE_URL) return undefined;
  if (!existsSync(join(FLEETDIFF_DATA, "db")))
    throw new InputError(`${FLEETDIFF_DATA} holds no fleetdiff data. Name the data directory with --data-dir.`);
  const answer = await askOwner(FLEETDIFF_DATA, path);
  if (answer && answer.statusCode !== 200) throw new InputError(await text(answer));
  return answer;
}

export async function backUp(settings: Settings, destination: Writable, withKey: boolean): Promise<void> {
  const answer = await ownerAnswer(settings, `/backup?key=${withKey}`);
  if (answer) return pipeline(answer, destination);
  const secret = storedSecret(settings);
  if (withKey && !secret)
    throw new InputError("The installation's secret was not found. Set FLEETDIFF_SECRET, or add --without-key.");
  const database = await openAsItIs(settings, quietly);
  try {
    if ((await storedVersion(database.pool)) === 0) throw new InputError("The database holds no fleetdiff data.");
    // A backup with the wrong secret in it could never be restored.
    if (withKey && secret) await digestKeyOf(database.pool, new Vault(secret));
    await writeBackup(database.pool, destination, withKey ? secret : undefined);
  } finally {
    await database.close();
  }
}

/** Gives the number of rows. */
export async function restore(settings: Settings, file: string): Promise<number> {
  const database = await openAsItIs(settings, quietly);
  try {
    return await restoreBackup(database.pool, createReadStream(file), MIGRATIONS, async (packed, client) => {
      const secret = settings.FLEETDIFF_SECRET ?? packed ?? storedSecret(settings);
      if (!secret)
        throw new InputError("The backup was made without its key. Set FLEETDIFF_SECRET to the installation's secret.");
      await digestKeyOf(client, new Vault(secret));
      adoptSecret(settings, secret);
    });
  } finally {
    await database.close();
  }
}

export async function recover(settings: Settings, email: string): Promise<string> {
  const answer = await ownerAnswer(settings, `/recover?${new URLSearchParams({ email })}`);
  if (answer) return text(answer);
  const installation = await openInstallation(settings, quietly);
  return recoveryLink(installation.store, publicUrlOf(settings), email).finally(installation.close);
}
