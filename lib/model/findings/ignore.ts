import type { Finding } from "./finding";

/** Every part that is given must match. `*` stands for any text in an address, an attribute or a tag. */
export interface IgnoreRule {
  account?: string;
  address?: string;
  attribute?: string;
  /** `key`, or `key=value`. */
  tag?: string;
  rule?: string;
  /** Another system moves this value: hide that it differs, but not that it is broken. */
  ownedElsewhere?: boolean;
  reason: string;
  expires?: string;
}

export type Ignorable = Pick<
  Finding,
  "account" | "resource" | "attribute" | "attributeKey" | "tags" | "rule" | "verdict"
>;

/** Not a glob: addresses are full of brackets and quotes that must match as they stand. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

const coversAttribute = (pattern: string, path: string | undefined): boolean =>
  path !== undefined && [pattern, `${pattern}.*`, `${pattern}[*`].some((each) => matchesPattern(each, path));

const hasTag = (pattern: string, tags: Record<string, string>): boolean =>
  Object.entries(tags).some(([key, value]) => matchesPattern(pattern, pattern.includes("=") ? `${key}=${value}` : key));

export const isExpired = (rule: IgnoreRule, now: Date): boolean =>
  rule.expires !== undefined && Date.parse(rule.expires) <= now.getTime();

export function hides(rule: IgnoreRule, finding: Ignorable): boolean {
  // What could not be read must not turn green by accident.
  if (finding.verdict === "unknown" && rule.rule !== finding.rule) return false;
  if (rule.ownedElsewhere && (finding.verdict === "broken" || finding.verdict === "missing")) return false;
  return (
    (!rule.account || rule.account === finding.account) &&
    (!rule.rule || rule.rule === finding.rule) &&
    (!rule.address || matchesPattern(rule.address, finding.resource)) &&
    (!rule.attribute ||
      coversAttribute(rule.attribute, finding.attributeKey) ||
      coversAttribute(rule.attribute, finding.attribute)) &&
    (!rule.tag || hasTag(rule.tag, finding.tags))
  );
}

export function describeRule(rule: IgnoreRule): string {
  const parts = (["account", "address", "attribute", "tag", "rule"] as const).flatMap((part) =>
    rule[part] ? `${part} ${rule[part]}` : [],
  );
  return [...parts, ...(rule.ownedElsewhere ? ["owned by another system"] : [])].join(", ");
}
