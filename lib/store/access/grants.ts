import type { Store } from "../store";
import { DAY_MS } from "../store";

// Roles for single teams, given by an admin or by the identity provider's groups.

/** As long as a session. Whoever goes on signing in with a password does not keep what a group once gave them. */
const GROUPS_LAST_MS = 7 * DAY_MS;

export async function grantsOf({ db }: Store, userId: string): Promise<string[]> {
  const rows = await db.$queryRaw<{ grant: string }[]>`
    SELECT unnest(grants) AS grant FROM "User" WHERE id = ${userId}
    UNION SELECT unnest(g.grants) FROM "GroupGrant" g JOIN "Identity" i ON i."accountId" = g.subject AND i."providerId" = 'oidc'
    WHERE i."userId" = ${userId} AND g.at > ${new Date(Date.now() - GROUPS_LAST_MS)}`;
  return rows.map((row) => row.grant);
}

export async function noteGroupGrants({ db }: Store, subject: string, email: string, grants: string[]): Promise<void> {
  const data = { email, grants, at: new Date() };
  if (grants.length === 0) await db.groupGrant.deleteMany({ where: { subject } });
  else await db.groupGrant.upsert({ where: { subject }, create: { subject, ...data }, update: data });
}

export const hasGroupGrants = async ({ db }: Store, email: string): Promise<boolean> =>
  (await db.groupGrant.count({ where: { email } })) > 0;

/** For someone who takes up their invitation through the identity provider. */
export async function takeInvitedGrants({ db }: Store, userId: string): Promise<void> {
  await db.$executeRaw`
    UPDATE "User" u SET grants = i.grants FROM "Invitation" i
    WHERE u.id = ${userId} AND i.email = u.email AND u."emailVerified" AND i."expiresAt" > now() AND u."createdAt" > now() - interval '1 minute'`;
}
