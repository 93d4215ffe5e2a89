import { messageOf } from "@/lib/model/errors";

const DENIED = /^(UnauthorizedOperation|AccessDenied(Exception)?|OptInRequired)$/;

const CAUSES: [RegExp, string][] = [
  [
    /Throttl|RequestLimitExceeded|TooManyRequests|SlowDown/,
    "AWS throttled the call, and went on doing so through every retry",
  ],
  [/ExpiredToken|RequestExpired/, "the credentials have expired"],
  [
    /AuthFailure|InvalidClientTokenId|UnrecognizedClient|RegionDisabled/,
    "AWS did not accept the credentials, or the region is not enabled for this account",
  ],
  [/CredentialsProviderError/, "no AWS credentials were found"],
  [/TimeoutError|ETIMEDOUT|AbortError/, "AWS did not answer in time"],
  [/ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|EPIPE/, "AWS could not be reached"],
];

export const errorCode = (error: unknown): string =>
  error instanceof Error
    ? error.name === "Error"
      ? ((error as NodeJS.ErrnoException).code ?? error.name)
      : error.name
    : "Error";

export function describeFailure(error: unknown, action: string): { status: "refused" | "failed"; reason: string } {
  const code = errorCode(error);
  if (DENIED.test(code)) return { status: "refused", reason: `${action} was refused (${code}).` };
  const cause = CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? messageOf(error).split("\n")[0]?.slice(0, 200);
  return { status: "failed", reason: `${action} failed: ${cause} (${code}).` };
}
