import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { CLIENT_HEADER } from "@/lib/auth/auth";
import type { Settings } from "./settings";

/** Set by `npm run dev`. React then needs eval, and Next adds styles that carry no nonce. */
export const IS_DEVELOPMENT = process.env.FLEETDIFF_DEVELOPMENT === "1";

const policyWith = (nonce: string): string =>
  [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${IS_DEVELOPMENT ? " 'unsafe-eval'" : ""}`,
    IS_DEVELOPMENT ? "style-src 'self' 'unsafe-inline'" : `style-src 'self' 'nonce-${nonce}'`,
    // Charts and pop-overs are placed through style attributes.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

/** Done here and not in Next's middleware, which would cut uploads at 10 MiB. */
export function prepareHeaders(
  request: IncomingMessage,
  response: ServerResponse,
  { FLEETDIFF_TRUST_PROXY, FLEETDIFF_PUBLIC_URL }: Settings,
): void {
  const nonce = randomBytes(16).toString("base64");
  // Only the last address was written by the proxy; the others are the client's word.
  const forwarded = FLEETDIFF_TRUST_PROXY
    ? request.headers["x-forwarded-for"]?.toString().split(",").at(-1)?.trim()
    : undefined;
  // Next takes the nonce for its scripts from the request.
  Object.assign(request.headers, {
    "content-security-policy": policyWith(nonce),
    "x-fleetdiff-nonce": nonce,
    "x-fleetdiff-path": request.url,
    [CLIENT_HEADER]: forwarded ?? request.socket.remoteAddress,
  });
  response
    .setHeader("content-security-policy", policyWith(nonce))
    .setHeader("x-content-type-options", "nosniff")
    .setHeader("referrer-policy", "same-origin");
  if (request.url?.startsWith("/api/")) response.setHeader("cache-control", "no-store");
  if (FLEETDIFF_PUBLIC_URL?.startsWith("https:")) response.setHeader("strict-transport-security", "max-age=31536000");
}
