import type { AwsCredentialIdentityProvider } from "@smithy/types";

/** How to reach one account. Never a key: those come from the SDK's chain. */
export interface Access {
  profile?: string;
  roleArn?: string;
  externalId?: string;
}

export interface ClientConfig {
  region: string;
  credentials: AwsCredentialIdentityProvider;
  retryMode: string;
  maxAttempts: number;
  requestHandler: {
    connectionTimeout: number;
    requestTimeout: number;
    socketTimeout: number;
    throwOnRequestTimeout: boolean;
  };
}

/** Gives the settings for a client of one account, in any region. */
export type Session = (region: string) => ClientConfig;

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

function transport(region: string): Omit<ClientConfig, "credentials"> {
  const timeout = Number(process.env.FLEETDIFF_AWS_TIMEOUT_MS) || 30_000;
  return {
    region,
    retryMode: process.env.AWS_RETRY_MODE ?? "adaptive",
    maxAttempts: Number(process.env.AWS_MAX_ATTEMPTS) || 6,
    requestHandler: {
      connectionTimeout: Math.min(timeout, 5_000),
      requestTimeout: timeout,
      socketTimeout: timeout,
      throwOnRequestTimeout: true,
    },
  };
}

/** One provider serves all of an account's clients, so a role is assumed once. */
export async function openSession({ profile, roleArn, externalId }: Access, homeRegion: string): Promise<Session> {
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  let credentials: AwsCredentialIdentityProvider = defaultProvider({ profile, clientConfig: { region: homeRegion } });
  if (roleArn) {
    const { assumedRole } = await import("./sdk/assume-role");
    credentials = assumedRole(roleArn, externalId, { ...transport(homeRegion), credentials });
  }
  return (region) => ({ ...transport(region), credentials });
}

export async function defaultRegion(profile?: string): Promise<string | undefined> {
  const { STSClient } = await import("./sdk/sts");
  return new STSClient({ profile }).config.region().catch(() => undefined);
}
