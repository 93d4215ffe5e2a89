import type { AwsCredentialIdentityProvider } from "@smithy/types";
import type { RequestHandler } from "./transport";

/** What every SDK client is made with. */
export interface ClientConfig {
  region: string;
  profile?: string;
  credentials: AwsCredentialIdentityProvider;
  retryMode: string;
  maxAttempts: number;
  requestHandler: RequestHandler;
}
