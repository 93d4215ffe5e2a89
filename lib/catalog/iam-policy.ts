// The parts of IAM's policy language that trust policies and key policies share.

import { byText, sole, unique, withLastAnswers } from "@/lib/base/collections";
import { matchesPattern } from "@/lib/base/patterns";
import type { Attributes, Json } from "@/lib/base/values";
import { blocksOf, isRecord } from "@/lib/base/values";

/** Most fields of a statement are a string or a list. */
export const stringsIn = (value: Json | undefined): string[] =>
  (Array.isArray(value) ? value : [value]).filter((each) => each !== undefined && typeof each !== "object").map(String);

/** The CLI prints a document as an object, and the SDK as text, for IAM URL-encoded. Nothing when it is damaged. */
export function statementsIn(document: Json | undefined): Attributes[] | undefined {
  let policy = document;
  try {
    if (typeof document === "string")
      policy = JSON.parse(/^\s*\{/.test(document) ? document : decodeURIComponent(document));
  } catch {
    return undefined;
  }
  return isRecord(policy) && policy.Statement
    ? blocksOf(Array.isArray(policy.Statement) ? policy.Statement : [policy.Statement])
    : undefined;
}

/** `*` stands for any text, and `?` for one character. */
export const matchesWildcards = (pattern: string, text: string): boolean =>
  matchesPattern(pattern, text, (part, from) =>
    [...part].every((letter, at) => (letter === "?" ? from + at < text.length : letter === text[from + at])),
  );

export function coversAction({ Action, NotAction }: Attributes, action: string): boolean {
  const isNamed = stringsIn(Action ?? NotAction).some((pattern) =>
    matchesWildcards(pattern.toLowerCase(), action.toLowerCase()),
  );
  return Action === undefined ? NotAction !== undefined && !isNamed : isNamed;
}

const ACCOUNT_ROOT = /^arn:[\w-]+:iam::(\d{12}):root$/;

function canonicalPart(value: Json | undefined, name: string): Json {
  if (isRecord(value)) {
    const parts = Object.entries(value).filter(([key, inner]) => key !== "Sid" || inner);
    parts.sort(([a], [b]) => byText(a, b));
    return Object.fromEntries(parts.map(([key, inner]) => [key, canonicalPart(inner, key)]));
  }
  if (name === "Principal" && value === "*") return { AWS: "*" };
  const texts = stringsIn(value).map((text) => (name === "AWS" ? text.replace(ACCOUNT_ROOT, "$1") : text));
  const distinct = unique(texts).sort();
  return sole(distinct) ?? distinct;
}

/** Reads each distinct document once: most roles of an account have the very same trust policy. */
export function policyReader<Answer>(read: (document: string) => Answer): (document: Json | undefined) => Answer {
  const readText = withLastAnswers(read);
  return (document) => readText(typeof document === "string" ? document : JSON.stringify(document ?? null));
}

/** One text for every way of writing the same policy. It is itself a valid policy. */
export const canonicalPolicy = policyReader((document) => {
  const statements = statementsIn(document)?.map((statement) => JSON.stringify(canonicalPart(statement, "")));
  return statements && `{"Version":"2012-10-17","Statement":[${unique(statements).sort().join(",")}]}`;
});
