import { LIMITS, refuseOversize } from "@/lib/model/limits";

/** One state in a backend, before it is downloaded. */
export interface RemoteEntry {
  /** `s3://bucket/key` or `tfe://organization/workspace`. */
  location: string;
  name: string;
  locked: boolean;
  /** Gives nothing when the state is still the one with this tag. */
  download(knownTag?: string): Promise<{ bytes: Uint8Array; tag: string } | undefined>;
}

/** Stops reading at the limit, whatever length was announced. */
export async function readWhole(
  chunks: AsyncIterable<Uint8Array>,
  what: string,
  limit: number = LIMITS.fileBytes,
): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    refuseOversize(length, limit, what);
    parts.push(chunk);
  }
  return Buffer.concat(parts, length);
}
