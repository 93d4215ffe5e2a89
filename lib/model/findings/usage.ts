// What would stop launching if something were deleted.

import { pick, unique } from "@/lib/base/collections";
import { lastSegment, parseArn } from "../aws/arn";
import type { Need, Readiness } from "./views";

export const KMS_KEY = "KMS key";
export const SNAPSHOT = "snapshot";
export const TEMPLATE_VERSION = "launch template version";

export interface Launcher extends Pick<Readiness, "needs" | "doubts"> {
  account?: string;
  key: string;
  type: string;
  name: string;
  region: string;
}

export interface Usage {
  id: string;
  status: "in-use" | "unknown" | "unused";
  users: (Omit<Launcher, "needs" | "doubts"> & Pick<Need, "noun" | "through">)[];
  /** Why there may be more users. */
  doubts: string[];
}

const NOUNS_BY_FORM: [form: RegExp, nouns: string[]][] = [
  [/^ami-[\da-f]+$|:image\//i, ["image"]],
  [/^snap-[\da-f]+$|:snapshot\//i, [SNAPSHOT]],
  [/^sg-[\da-f]+$|:security-group\//i, ["security group"]],
  [/^subnet-[\da-f]+$|:subnet\//i, ["subnet"]],
  [/^lt-[\da-f]+(:\d+)?$|:launch-template\//i, ["launch template", TEMPLATE_VERSION]],
  [/^alias\/|^arn:[^:]+:kms:|^mrk-[\da-f]+$|^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, [KMS_KEY]],
  [/:role\//i, ["role"]],
  [/:instance-profile\//i, ["instance profile"]],
];

/** Nothing for a bare name, which can be anything that has one. */
const nounsOf = (id: string): string[] | undefined => NOUNS_BY_FORM.find(([form]) => form.test(id))?.[1];
const KNOWN_BY_ID_ONLY = ["image", SNAPSHOT, KMS_KEY];

/** In lower case: a user too many is safer than one too few. */
export const spellingsOf = (id: string): string[] =>
  unique([id, id.startsWith("arn:") ? lastSegment(id) : undefined]).map((each) => each.trim().toLowerCase());

const isAlias = (id: string): boolean => /(^|:)alias\//.test(id);

function isNeeded(id: string, { noun, names }: Need, { account }: Launcher): boolean {
  const [whole, short] = spellingsOf(id);
  const known = names.map((name) => name.toLowerCase());
  const owner = parseArn(id)?.account;
  const mayBeShort = short !== undefined && nounsOf(id)?.includes(noun) && (!owner || !account || owner === account);
  return known.includes(whole ?? "") || Boolean(mayBeShort && known.includes(short));
}

function doubtsAbout(id: string, { name, doubts, needs }: Launcher): string[] {
  const nouns = nounsOf(id);
  const bearing = doubts.filter(
    ({ noun }) => noun === "*" || (nouns ? nouns.includes(noun) : !KNOWN_BY_ID_ONLY.includes(noun)),
  );
  const mayBeItsKey = isAlias(id) && needs.some(({ noun }) => noun === KMS_KEY);
  return [
    ...bearing.map(({ reason }) => `${name}: ${reason}`),
    ...(mayBeItsKey ? [`${name} may name this alias's key by its id. Ask with the key's id.`] : []),
  ];
}

/** `blindSpots` say why there may be launchers besides these. */
export function usageOf(id: string, launchers: Launcher[], blindSpots: string[]): Usage {
  const users: Usage["users"] = [];
  const doubts = [...blindSpots];
  for (const launcher of launchers) {
    const need = launcher.needs.find((each) => isNeeded(id, each, launcher));
    if (need)
      users.push({ ...pick(launcher, "account", "key", "type", "name", "region"), ...pick(need, "noun", "through") });
    else doubts.push(...doubtsAbout(id, launcher));
  }
  return {
    id,
    status: users.length > 0 ? "in-use" : doubts.length > 0 ? "unknown" : "unused",
    users,
    doubts: unique(doubts).slice(0, 20),
  };
}
