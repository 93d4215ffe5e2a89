import type { Permission } from "@/lib/model/access";
import { sha256 } from "@/lib/model/digests";
import { NotFoundError } from "@/lib/model/errors";
import type { ApiToken } from "./generated/client";
import { newSecret } from "./people";
import { DAY_MS, type Store } from "./store";

export type TokenSummary = Omit<ApiToken, "hash">;
const USE_NOTED_EVERY_MS = 10 * 60_000;

export const listTokens = ({ db }: Store): Promise<TokenSummary[]> =>
  db.apiToken.findMany({ where: { revokedAt: null }, orderBy: { createdAt: "desc" }, omit: { hash: true } });

export async function createToken(
  { db }: Store,
  { name, scopes, days }: { name: string; scopes: Permission[]; days: number },
  createdBy: string,
): Promise<TokenSummary & { token: string }> {
  const token = `fdt_${newSecret()}`;
  const created = await db.apiToken.create({
    data: { name, scopes, createdBy, hash: sha256(token), expiresAt: new Date(Date.now() + days * DAY_MS) },
    omit: { hash: true },
  });
  return { ...created, token };
}

export async function revokeToken({ db }: Store, id: string): Promise<void> {
  if ((await db.apiToken.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } })).count === 0)
    throw new NotFoundError("There is no such token.");
}

export async function findToken({ db }: Store, token: string): Promise<ApiToken | null> {
  const now = new Date();
  const found = await db.apiToken.findFirst({
    where: { hash: sha256(token), revokedAt: null, expiresAt: { gt: now } },
  });
  if (found && Number(now) - Number(found.lastUsedAt) > USE_NOTED_EVERY_MS)
    await db.apiToken.update({ where: { id: found.id }, data: { lastUsedAt: now } });
  return found;
}
