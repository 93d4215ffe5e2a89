/** Not a glob: only `*` is special, since addresses are full of brackets and quotes that must match as they stand. */
export function matchesPattern(
  pattern: string,
  text: string,
  standsAt = (part: string, from: number): boolean => text.startsWith(part, from),
): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (!standsAt(first, 0)) return false;
  if (last === undefined) return text.length === first.length;
  let at = first.length;
  for (const part of rest) {
    while (at <= text.length && !standsAt(part, at)) at++;
    at += part.length;
  }
  return text.length - last.length >= at && standsAt(last, text.length - last.length);
}
