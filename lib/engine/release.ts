/** Stored with each evaluation. Raise it when the same inputs can give other findings. */
export const ENGINE_VERSION = 2;

/** Of the code in lib/. The bundler sets it. */
declare const SOURCE_DIGEST: string | undefined;

/** What one build remembers, no other trusts. */
export const RELEASE = typeof SOURCE_DIGEST === "string" ? SOURCE_DIGEST : "unbundled";
