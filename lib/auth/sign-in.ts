import { hashPassword, verifyPassword } from "better-auth/crypto";
import { InputError, RefusedError } from "@/lib/base/errors";
import type { Viewer } from "@/lib/model/installation/access";
import { audit } from "@/lib/store/access/audit";
import { acceptInvitation, findInvitation } from "@/lib/store/access/invitations";
import { isDisabled, passwordHashOf, setPassword } from "@/lib/store/access/people";
import { forgiveAttempts, withinRate } from "@/lib/store/access/rate-limits";
import type { Store } from "@/lib/store/store";
import { type Auth, CLIENT_HEADER } from "./auth";

const WINDOW_MS = 15 * 60_000;
const [FOR_AN_ADDRESS, FOR_A_CLIENT] = [10, 50];

export const clientKey = (headers: Headers): string => `client ${headers.get(CLIENT_HEADER)}`;

async function limit(store: Store, key: string, most: number): Promise<void> {
  if (!(await withinRate(store, key, most, WINDOW_MS)))
    throw new RefusedError(429, "Too many attempts. Try again in 15 minutes.");
}

export const limitClient = (store: Store, headers: Headers): Promise<void> =>
  limit(store, clientKey(headers), FOR_A_CLIENT);

/** Gives the headers that set the session's cookie. Only failures count against the limits. */
export async function signIn(
  auth: Auth,
  store: Store,
  headers: Headers,
  { email, password }: { email: string; password: string },
): Promise<Headers> {
  await limitClient(store, headers);
  await limit(store, `email ${email}`, FOR_AN_ADDRESS);
  const response = await auth.api.signInEmail({ body: { email, password }, headers, asResponse: true });
  if (!response.ok) throw new RefusedError(401, "The email address or the password is wrong.");
  if (await isDisabled(store, email)) throw new RefusedError(403, "An admin has switched off your access.");
  await forgiveAttempts(store, `email ${email}`, true);
  await forgiveAttempts(store, clientKey(headers), false);
  return response.headers;
}

export async function join(
  auth: Auth,
  store: Store,
  headers: Headers,
  given: { secret: string; email: string; name?: string; password: string },
): Promise<Headers> {
  const invitation = await findInvitation(store, given.secret);
  if (!invitation) {
    await limitClient(store, headers);
    throw new InputError("This link has expired or has been used already.");
  }
  const { password } = given;
  const email = invitation.email ?? given.email;
  const role = await acceptInvitation(store, invitation, {
    email,
    name: given.name,
    passwordHash: await hashPassword(password),
  });
  const detail = invitation.isNew ? `joined as ${role}` : `stays ${role}`;
  await audit(store, { actor: email, action: "Set a password through a link", detail }, "done");
  await forgiveAttempts(store, `email ${email}`, true);
  return (await auth.api.signInEmail({ body: { email, password }, headers, asResponse: true })).headers;
}

/** Guesses at the present password count as failed sign-ins do, since a session can be left open. */
export async function changePassword(
  store: Store,
  { userId: id, name: email, sessionId }: Viewer,
  { currentPassword, newPassword }: { currentPassword: string; newPassword: string },
): Promise<void> {
  if (!id) throw new RefusedError(403, "A token has no password.");
  const hash = await passwordHashOf(store, id);
  if (!hash) throw new InputError("You sign in through single sign-on, and have no password here.");
  await limit(store, `email ${email}`, FOR_AN_ADDRESS);
  if (!(await verifyPassword({ hash, password: currentPassword })))
    throw new InputError("The current password is wrong.");
  await forgiveAttempts(store, `email ${email}`, true);
  await setPassword(store, { id, email }, await hashPassword(newPassword), sessionId);
}
