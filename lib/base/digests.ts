import { createHmac, hash } from "node:crypto";
import { extended } from "./collections";
import { type Digest, isDigest, type Json, mapLeaves } from "./values";

const SHA1_OF_NOTHING = "da39a3ee5e6b4b0d3255bfef95601890afd80709";
export const USER_DATA_LIMIT = 16_384;

export const sha256 = (content: string | Uint8Array): string => hash("sha256", content);
export const shortDigest = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 16);

export const secretDigest = (text: string): Digest => ({ $digest: [sha256(text)], secret: true });

export function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, "");
  return joined.length % 4 === 0 && !/[^A-Za-z0-9+/=]/.test(joined);
}

/** A refresh stores binary user data, such as gzip, as text. Only its ASCII bytes survive that. */
function digestsOfBinary(bytes: Buffer): string[] {
  const text = bytes.toString();
  return text.includes("\ufffd") ? [hash("sha1", text.normalize("NFD").replace(/\P{ASCII}/gu, ""))] : [];
}

/** Takes user data as a script, as base64 or as the provider's SHA-1. Empty user data gives "". */
export function userDataDigest(text: string, mayBeHash: boolean): Digest | "" {
  if (text === "" || text === SHA1_OF_NOTHING) return "";
  if (mayBeHash && /^[0-9a-f]{40}$/.test(text)) return { $digest: [text] };
  const bytes = Buffer.from(text, isBase64(text) ? "base64" : "utf8");
  // Providers before 1.16 hashed the base64 text itself.
  return { $digest: [hash("sha1", bytes), hash("sha1", text), ...digestsOfBinary(bytes)], size: bytes.length };
}

/** AWS's side also notes the same script with the other line endings, which a checkout on another system has. */
export function liveUserDataDigest(text: string): Digest | "" {
  const digest = userDataDigest(text, false);
  if (!digest) return digest;
  const script = Buffer.from(text, "base64").toString("latin1");
  if (!script.includes("\n")) return digest;
  const other = script.includes("\r\n") ? script.replaceAll("\r\n", "\n") : script.replaceAll("\n", "\r\n");
  return extended(digest, { otherLineEnds: hash("sha1", Buffer.from(other, "latin1")) });
}

/** Turns a plain digest into the form in which it is stored, so that a copy of the database cannot be guessed at. */
export type Keyer = (digest: string) => string;
export const keyerFor =
  (key: string): Keyer =>
  (digest) =>
    createHmac("sha256", key).update(digest).digest("hex").slice(0, 32);

export function keyDigests<T>(value: T, keyer: Keyer): T {
  return mapLeaves(value as Json, (leaf) =>
    isDigest(leaf) && !leaf.keyed
      ? extended(leaf, {
          $digest: leaf.$digest.map(keyer),
          otherLineEnds: leaf.otherLineEnds && keyer(leaf.otherLineEnds),
          keyed: true,
        })
      : leaf,
  ) as T;
}
