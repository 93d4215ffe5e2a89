import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "./errors";
import { LIMITS, refuseDeep, refuseMany } from "./limits";
import type { Json } from "./values";

export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes, "utf-8");

/** Up to the next bracket, or string with an escape. The bound keeps the matcher's stack small. */
const PLAIN_STRETCH = /(?:[^"[\]{}]+|"[^"\\]*"){0,256}/y;

/** Bounds what JSON.parse will allocate, by skipping from bracket to bracket outside strings. */
function refuseMonstrous(text: string): void {
  let depth = 0;
  let containers = 0;
  for (let at = 0; at < text.length; at++) {
    PLAIN_STRETCH.lastIndex = at;
    PLAIN_STRETCH.test(text);
    at = PLAIN_STRETCH.lastIndex;
    const code = text.charCodeAt(at);
    if (code === 0x22) at = endOfString(text, at);
    else if (code === 0x7b || code === 0x5b) {
      refuseDeep(++depth);
      refuseMany(++containers, LIMITS.jsonContainers, "JSON objects and arrays");
    } else if (code === 0x7d || code === 0x5d) depth--;
  }
}

/** The position of the quote that closes the string opened at `start`, or the end of the text. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - 1 - backslashes) === 0x5c) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** The parser's own message quotes the input, so only its position is passed on. */
export function parseJson(text: string): Json {
  refuseMonstrous(text);
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(/position (\d+)/.exec(message)?.[1] ?? Number.NaN);
    if (/end of JSON|Unterminated string/.test(message) || position >= text.trimEnd().length)
      throw new InputError("The JSON is cut short. Save or download it again.");
    throw new InputError(
      Number.isNaN(position)
        ? "The JSON is damaged: it holds something that JSON does not allow, such as a comment or a word without quotes."
        : `The JSON is damaged at character ${position}. Look there for a comment, or a stray or missing comma.`,
    );
  }
}

/** Runs a reader, and puts the file's name before what it has to say. */
export function naming<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${name}: ${error.message}`);
    throw error;
  }
}
