import { z } from "zod";
import { OIDC } from "@/lib/auth/auth";
import { clientKey, join, limitClient, signIn } from "@/lib/auth/sign-in";
import { InputError, RefusedError } from "@/lib/model/errors";
import { beginAudit } from "@/lib/store/audit";
import { forgiveAttempts } from "@/lib/store/people";
import { email, label } from "../fields";
import { operation } from "../operation";

const withCookies = (from: Headers, body: object = {}): Response =>
  Response.json(body, { headers: from.getSetCookie().map((cookie): [string, string] => ["set-cookie", cookie]) });

export const SESSIONS = [
  operation({
    route: "POST /api/auth/sign-in",
    summary: "Sign in",
    permission: "open",
    body: z.strictObject({ email, password: z.string().max(200) }),
    async handle({ auth, store, request, body }) {
      try {
        const cookies = await signIn(auth, store, request.headers, body);
        await beginAudit(store, body.email, "Sign in", "", "done");
        return withCookies(cookies);
      } catch (error) {
        if (error instanceof RefusedError && error.status !== 429)
          await beginAudit(store, body.email, "Sign in", "", "refused");
        throw error;
      }
    },
  }),
  operation({
    route: "POST /api/auth/join",
    summary: "Set a password through a link",
    permission: "open",
    body: z.strictObject({
      secret: z.string().max(200),
      email,
      name: label.optional(),
      password: z.string().min(12, "Use at least 12 characters.").max(200),
    }),
    handle: async ({ auth, store, request, body }) => withCookies(await join(auth, store, request.headers, body)),
  }),
  operation({
    route: "POST /api/auth/sign-out",
    summary: "Sign out",
    permission: "login",
    handle: async ({ auth, request }) =>
      withCookies((await auth.api.signOut({ headers: request.headers, asResponse: true })).headers),
  }),
  operation({
    route: "POST /api/auth/oidc",
    summary: "Begin single sign-on",
    permission: "open",
    async handle({ auth, store, request, hasOidc }) {
      if (!hasOidc) throw new InputError("Single sign-on is not set up.");
      await limitClient(store, request.headers);
      const response = await auth.api.signInSocial({
        body: { provider: OIDC, callbackURL: "/", errorCallbackURL: "/login" },
        headers: request.headers,
        asResponse: true,
      });
      if (!response.ok)
        throw new InputError("The identity provider could not be reached. An admin can check FLEETDIFF_OIDC_ISSUER.");
      return withCookies(response.headers, { url: (await response.json()).url });
    },
  }),
  operation({
    route: `GET /api/auth/callback/${OIDC}`,
    summary: "Finish single sign-on",
    permission: "open",
    async handle({ auth, store, request, publicUrl }) {
      const { pathname, search } = new URL(request.url);
      const response = await auth.handler(
        new Request(new URL(pathname + search, publicUrl), { headers: request.headers }),
      );
      if (response.headers.get("location") === "/") await forgiveAttempts(store, clientKey(request.headers), false);
      return response;
    },
  }),
];
