import type { AwsCredentialIdentityProvider } from "@smithy/types";
import { pick } from "@/lib/base/collections";
import type { ClientConfig } from "./client-config";
import { errorCode, NO_CREDENTIALS } from "./failures";

/** How to reach one account. Never a key: those come from the SDK's chain. */
export interface Access {
  profile?: string;
  roleArn?: string;
  externalId?: string;
}

/** Gives the settings for a client of one account, in any region. */
export type Session = (region: string) => ClientConfig;

/** How long to wait for each call, and how often to make it. */
export interface Patience {
  timeoutMs: number;
  maxAttempts: number;
}

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

async function ownCredentials(
  profile: string | undefined,
  clientConfig: Omit<ClientConfig, "credentials">,
): Promise<AwsCredentialIdentityProvider> {
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  // A region in `clientConfig` would override the one where the profile's single sign-on is. The parent's is only STS's default.
  const provide = defaultProvider({
    profile,
    clientConfig: pick(clientConfig, "requestHandler"),
    parentClientConfig: pick(clientConfig, "region"),
  });
  return (options) =>
    provide(options).catch(async (error: unknown) => {
      if (!/ProviderError/.test(errorCode(error))) throw error;
      const { credentialProblem } = await import("./credential-problems");
      throw Object.assign(new Error(await credentialProblem(error, profile)), { name: NO_CREDENTIALS });
    });
}

/** One provider serves all of an account's clients, so a role is assumed once. */
export async function openSession(
  { profile, roleArn, externalId }: Access,
  homeRegion: string,
  patience?: Patience,
): Promise<Session> {
  const transport = {
    // For its settings, such as FIPS endpoints.
    profile,
    retryMode: process.env.AWS_RETRY_MODE ?? "adaptive",
    maxAttempts: patience?.maxAttempts ?? (Number(process.env.AWS_MAX_ATTEMPTS) || 6),
    requestHandler: await (await import("./transport")).pacedHandler(patience?.timeoutMs),
  };
  const home = { ...transport, region: homeRegion };
  let credentials = await ownCredentials(profile, home);
  if (roleArn) {
    const { assumedRole } = await import("./sdk/assume-role");
    credentials = assumedRole(roleArn, externalId, { ...home, credentials });
  }
  return (region) => ({ ...transport, region, credentials });
}

export async function defaultRegion(profile?: string): Promise<string | undefined> {
  const { STSClient } = await import("./sdk/sts");
  return new STSClient({ profile }).config.region().catch(() => undefined);
}
