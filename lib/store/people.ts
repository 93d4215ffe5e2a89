import { randomBytes } from "node:crypto";
import type { Role } from "@/lib/model/access";
import { sha256 } from "@/lib/model/digests";
import { InputError, NotFoundError } from "@/lib/model/errors";
import type { Tx } from "./database";
import type { Invitation, User } from "./generated/client";
import { DAY_MS, type Store } from "./store";

const LIFETIMES = { setup: DAY_MS, invite: 7 * DAY_MS, recovery: DAY_MS / 24 };

export const newSecret = (): string => randomBytes(32).toString("base64url");
export const hasUsers = async ({ db }: Store): Promise<boolean> => (await db.user.count({ take: 1 })) > 0;

export type Person = Pick<User, "id" | "name" | "email" | "role" | "createdAt">;
export const listPeople = ({ db }: Store): Promise<Person[]> =>
  db.user.findMany({
    orderBy: { email: "asc" },
    select: { id: true, name: true, email: true, role: true, createdAt: true },
  });
export const listInvitations = ({ db }: Store): Promise<Omit<Invitation, "hash">[]> =>
  db.invitation.findMany({ where: { kind: "invite", expiresAt: { gt: new Date() } }, omit: { hash: true } });

/** Gives the secret of a one-time link. Only its hash is kept. */
export async function invite({ db }: Store, kind: keyof typeof LIFETIMES, role: Role, email?: string): Promise<string> {
  const secret = newSecret();
  if (email) await db.invitation.deleteMany({ where: { email } });
  await db.invitation.create({
    data: { kind, role, email, hash: sha256(secret), expiresAt: new Date(Date.now() + LIFETIMES[kind]) },
  });
  return secret;
}

export async function revokeInvitation({ db }: Store, id: string): Promise<void> {
  if ((await db.invitation.deleteMany({ where: { id } })).count === 0)
    throw new NotFoundError("There is no such invitation.");
}

export const findInvitation = ({ db }: Store, secret: string): Promise<Invitation | null> =>
  db.invitation.findFirst({ where: { hash: sha256(secret), expiresAt: { gt: new Date() } } });

const lockPeople = (tx: Tx): Promise<number> => tx.$executeRaw`SELECT pg_advisory_xact_lock(7003)`;

/** Uses the link up and sets the password, together or not at all. For someone who exists, it ends their sessions. */
export const acceptInvitation = (
  { db }: Store,
  invitation: Invitation,
  person: { email: string; name: string; passwordHash: string },
): Promise<void> =>
  db.$transaction(async (tx) => {
    await lockPeople(tx);
    const { count } = await tx.invitation.deleteMany({ where: { id: invitation.id } });
    if (count === 0 || (invitation.kind === "setup" && (await tx.user.count()) > 0))
      throw new InputError("This link has been used already.");
    await tx.invitation.deleteMany({ where: { kind: "setup" } });
    const { email, name, passwordHash: password } = person;
    const columns = { name, role: invitation.role, emailVerified: true };
    const { id } = await tx.user.upsert({ where: { email }, create: { email, ...columns }, update: columns });
    const identity = { providerId: "credential", accountId: id };
    await tx.identity.upsert({
      where: { providerId_accountId: identity },
      create: { ...identity, userId: id, password },
      update: { password },
    });
    await tx.session.deleteMany({ where: { userId: id } });
    await tx.auditEntry.create({
      data: {
        actor: email,
        action: "Set a password through a link",
        detail: `${invitation.kind}, as ${invitation.role}`,
        outcome: "done",
      },
    });
  });

/** The role of someone whom the identity provider vouches for, if they were invited. */
export async function takeInvitationFor({ db }: Store, email: string): Promise<string | undefined> {
  const invitation = await db.invitation.findFirst({ where: { email, kind: "invite", expiresAt: { gt: new Date() } } });
  if (invitation) await db.invitation.deleteMany({ where: { id: invitation.id } });
  return invitation?.role;
}

export const setRole = ({ db }: Store, id: string, role: Role | "disabled"): Promise<void> =>
  db.$transaction(async (tx) => {
    await lockPeople(tx);
    const [user] = await tx.user.updateManyAndReturn({ where: { id }, data: { role } });
    if (!user) throw new NotFoundError("There is no such person.");
    if ((await tx.user.count({ where: { role: "admin" } })) === 0) throw new InputError("That would leave no admin.");
    if (role !== "disabled") return;
    await tx.session.deleteMany({ where: { userId: id } });
    await tx.invitation.deleteMany({ where: { email: user.email } });
  });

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

export const isDisabled = async ({ db }: Store, email: string): Promise<boolean> =>
  (await db.user.count({ where: { email, role: "disabled" } })) > 0;
