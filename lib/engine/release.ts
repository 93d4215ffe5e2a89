import { version } from "@/package.json";

/** Stored with each evaluation. Raise it when the same inputs can give other findings. */
export const ENGINE_VERSION = 2;

/** What one release remembers, no other trusts. */
export const RELEASE = `${version} ${ENGINE_VERSION}`;
