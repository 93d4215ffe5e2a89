import { betterAuth } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { APIError } from "better-auth/api";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import { type Permission, ROLE_PERMISSIONS, type Role, type Viewer } from "@/lib/model/access";
import { beginAudit } from "@/lib/store/audit";
import { takeInvitationFor } from "@/lib/store/people";
import type { Store } from "@/lib/store/store";
import { findToken } from "@/lib/store/tokens";

export const OIDC = "oidc";
export const CLIENT_HEADER = "x-fleetdiff-client";

export interface AuthOptions {
  publicUrl: string;
  /** `role` is for people whom nobody invited. Without it they are turned away. */
  oidc?: { issuer: string; clientId: string; clientSecret?: string; role?: Role };
  onWarning(message: string): void;
}

const NO_TOKENS = { accessToken: null, refreshToken: null, idToken: null };

/** Sessions, passwords and OIDC. Of Better Auth's own routes only the OIDC callback is ever served. */
export function createAuth(store: Store, { publicUrl, oidc, onWarning }: AuthOptions) {
  const provider = oidc && {
    providerId: OIDC,
    discoveryUrl: `${oidc.issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
    clientId: oidc.clientId,
    clientSecret: oidc.clientSecret,
    scopes: ["openid", "email", "profile"],
    pkce: true,
    requireIdTokenVerification: true,
    disableProviderLogout: true,
  };
  return betterAuth({
    baseURL: publicUrl,
    secret: store.vault.derive("sessions").toString("hex"),
    database: prismaAdapter(store.db, { provider: "postgresql" }),
    telemetry: { enabled: false },
    logger: { level: "error", log: (_level, message) => onWarning(message) },
    rateLimit: { enabled: false },
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: 200 },
    user: { additionalFields: { role: { type: "string", input: false, required: false } } },
    account: { modelName: "identity" },
    session: { expiresIn: 7 * 86_400, disableSessionRefresh: true },
    advanced: {
      cookiePrefix: "fleetdiff",
      useSecureCookies: publicUrl.startsWith("https:"),
      ipAddress: { ipAddressHeaders: [CLIENT_HEADER] },
    },
    onAPIError: { errorURL: "/login" },
    plugins: provider ? [genericOAuth({ config: [provider] })] : [],
    databaseHooks: {
      user: {
        create: {
          async before(user) {
            // An invitation goes by address, so the provider must vouch for the address.
            const role = (user.emailVerified && (await takeInvitationFor(store, user.email))) || oidc?.role;
            if (!role) throw new APIError("FORBIDDEN", { code: "not_invited", message: "not_invited" });
            await beginAudit(store, user.email, "Join through OIDC", `as ${role}`, "done");
            return { data: { ...user, name: user.name || user.email, role } };
          },
        },
      },
      account: {
        create: { before: async (account) => ({ data: { ...account, ...NO_TOKENS } }) },
        update: { before: async (account) => ({ data: { ...account, ...NO_TOKENS } }) },
      },
    },
  });
}
export type Auth = ReturnType<typeof createAuth>;

export async function viewerOf(auth: Auth, store: Store, headers: Headers): Promise<Viewer | undefined> {
  const bearer = /^Bearer (\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  // A proxy in front may send a bearer token of its own along with the person's cookie.
  if (bearer?.startsWith("fdt_")) {
    const token = await findToken(store, bearer);
    return token ? { name: `token ${token.name}`, permissions: token.scopes as Permission[] } : undefined;
  }
  const user = (await auth.api.getSession({ headers }))?.user;
  const role = user?.role as Role | undefined;
  return user && role && ROLE_PERMISSIONS[role]
    ? { name: user.email, userId: user.id, role, permissions: ROLE_PERMISSIONS[role] }
    : undefined;
}
