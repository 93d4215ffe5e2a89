import { isBlock, isDigest, isEmpty, isUnknown, type Json, listOf, recordOf } from "@/lib/base/values";
import type { AttributeSchema } from "@/lib/model/terraform/inputs";

type Schema = AttributeSchema & {
  ordered?: boolean;
  zeroCounts?: boolean;
  presenceMatters?: boolean;
  awsDefault?: unknown;
};

/** Old plans print booleans as digits, also for attributes that no table types. */
const UNTYPED_BOOLEANS: Record<string, string> = { "0": "", false: "", "1": "true" };

function sameMembers(schema: Schema | undefined, before: Json[], after: Json[]): boolean {
  if (before.length !== after.length) return false;
  const member: Schema | undefined = schema && { ...schema, nesting: undefined, presenceMatters: false };
  const unordered = schema?.nesting === "set" || (schema?.type === "strings" && !schema.ordered);
  if (!unordered) return before.every((item, at) => spelledAlike(member, item, after[at]));
  const left = [...after];
  return before.every((item) => {
    const at = left.findIndex((other) => spelledAlike(member, item, other));
    return at >= 0 && left.splice(at, 1).length > 0;
  });
}

/**
 * Whether a plan shows no change between two values. One empty spelling for another is none, and neither is a value
 * turning unknown. Meaning plays no part: "0.10" and "0.1" are spelled differently.
 */
export function spelledAlike(schema: Schema | undefined, before: Json | undefined, after: Json | undefined): boolean {
  if (before === after || isUnknown(after) || isUnknown(before)) return true;
  const emptyCounts =
    schema?.type === "map" ||
    schema?.nesting === "list" ||
    schema?.presenceMatters ||
    schema?.zeroCounts ||
    schema?.awsDefault === true;
  if (!emptyCounts && schema?.type !== "block" && isEmpty(before) && isEmpty(after)) return true;
  if (isDigest(before) || isDigest(after))
    return isDigest(before) && isDigest(after) && before.$digest.join() === after.$digest.join();
  if (schema?.nesting === "single" && !schema.presenceMatters)
    return spelledAlike({ ...schema, nesting: undefined }, listOf(before)[0] ?? {}, listOf(after)[0] ?? {});
  if (Array.isArray(before) || Array.isArray(after)) return sameMembers(schema, listOf(before), listOf(after));
  if (isBlock(before) || isBlock(after)) {
    const [old, planned] = [recordOf(before), recordOf(after)];
    return [...new Set([...Object.keys(old), ...Object.keys(planned)])].every((name) =>
      schema?.type === "map"
        ? Object.hasOwn(old, name) === Object.hasOwn(planned, name) &&
          spelledAlike({ name, type: "string" }, old[name], planned[name])
        : spelledAlike(
            schema?.fields?.find((field) => field.name === name),
            old[name],
            planned[name],
          ),
    );
  }
  const [a, b] = [String(before ?? ""), String(after ?? "")];
  return schema && schema.type !== "any" ? a === b : (UNTYPED_BOOLEANS[a] ?? a) === (UNTYPED_BOOLEANS[b] ?? b);
}
