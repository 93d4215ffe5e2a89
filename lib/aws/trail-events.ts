// Which calls in CloudTrail can be behind which finding.

import { dig, isRecord, type Json } from "@/lib/base/values";
import { typeNamed } from "@/lib/catalog/types";
import type { Finding } from "@/lib/model/findings/finding";

type Change = Pick<Finding, "type" | "rule" | "attribute">;

const topOf = (attribute = ""): string => attribute.split(".")[0] ?? "";

export function callsBehind({ type, rule, attribute }: Change): string[] {
  const calls = typeNamed(type)?.trail;
  if (!calls) return [];
  if (rule === "resource-missing") return [calls.remove];
  return rule === "resource-unmanaged" ? [calls.create] : (calls.byAttribute?.[topOf(attribute)] ?? calls.update);
}

/** Setting one of these clears the other two. */
const LAUNCHERS = /^(launchconfiguration|launchtemplate|mixedinstancespolicy)/;

/** One call updates any of a group's settings, and whoever changed another is not to blame. */
export function couldHaveSet(record: Json, { attribute }: Change): boolean {
  const request = dig(record, "requestParameters");
  if (dig(record, "eventName") !== "UpdateAutoScalingGroup" || !isRecord(request)) return true;
  const wanted = topOf(attribute).replace("protect_", "newinstancesprotected").replaceAll("_", "");
  return Object.keys(request)
    .map((key) => key.toLowerCase())
    .some((key) => key.startsWith(wanted) || (LAUNCHERS.test(key) && LAUNCHERS.test(wanted)));
}
