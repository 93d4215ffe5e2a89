import type { StateLock } from "@/lib/model/terraform/inputs";

/** One state in a backend, before it is downloaded. */
export interface RemoteEntry {
  /** `s3://bucket/key` or `tfe://organization/workspace`. */
  location: string;
  name: string;
  lock?: StateLock;
  /** Gives nothing when the state is still the one with this tag. */
  download(knownTag?: string): Promise<{ bytes: Uint8Array; tag: string } | undefined>;
}

/** All that a backend holds. A listing that is cut short, or is not the backend's own, is an error. */
export interface RemoteListing {
  entries: RemoteEntry[];
  /** Keys or workspaces that no include glob names. */
  skipped: string[];
}
