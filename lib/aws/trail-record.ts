// One call, as CloudTrail records it.

import { plainText } from "@/lib/base/search";
import type { Json } from "@/lib/base/values";
import { dig, recordOf, textOf } from "@/lib/base/values";
import type { Author } from "@/lib/model/aws/change-event";

const LONGEST_TEXT = 300;

export function authorOf(record: Json): Author {
  const text = (...path: string[]): string | undefined => {
    const written = textOf(dig(record, ...path));
    return written && plainText(written, LONGEST_TEXT);
  };
  return {
    who: text("userIdentity", "arn") ?? text("userIdentity", "invokedBy") ?? "an unnamed caller",
    at: text("eventTime") ?? "",
    call: text("eventName") ?? "",
    via: text("userAgent"),
  };
}

export const parametersOf = (record: Json): string[] => Object.keys(recordOf(dig(record, "requestParameters")));

/** Every text in its request and its answer. */
export function mentionsOf(record: Json): string[] {
  const texts: string[] = [];
  const values = [dig(record, "requestParameters"), dig(record, "responseElements")];
  for (const value of values) {
    if (typeof value === "string") texts.push(value);
    else for (const part of Array.isArray(value) ? value : Object.values(recordOf(value))) values.push(part);
  }
  return texts;
}
