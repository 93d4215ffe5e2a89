// Text that was copied from a terminal, a CI log or a pull request comment.
import { stripVTControlCharacters } from "node:util";
import { LIMITS, refuseMany } from "./limits";

const LOG_PREFIXES = [
  // GitHub Actions (also through `gh run view --log`), Azure Pipelines and GitLab
  /^(?:[^\t]{1,200}\t[^\t]{1,200}\t)?\uFEFF?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?: \d\d[OE][ +]| |$)/,
  // Jenkins
  /^\[(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:\.\d+)?Z?\](?: |$)/,
  /^\d\d:\d\d:\d\d(?: {1,2}|$)(?!STD)/,
  // A quoted pull request comment
  /^>(?: |$)/,
  /^##\[\w+\]/,
];

/** The lines as the program printed them. */
export function printedLines(text: string): string[] {
  const lines = text.split(/\r\n|[\r\n]/, LIMITS.textLines + 1);
  refuseMany(lines.length, LIMITS.textLines, "lines");
  return lines.map((line) => line && withoutPrefixes(stripVTControlCharacters(line).replaceAll("\u00a0", " ")));
}

const withoutPrefixes = (line: string): string => LOG_PREFIXES.reduce((rest, prefix) => rest.replace(prefix, ""), line);

/** The object that opens on a line: that line alone, or down to the brace that closes it at the margin. */
export function jsonObjectAt(lines: string[], start: number): string {
  const end = lines[start] === "{" ? lines.indexOf("}", start) : start;
  return lines.slice(start, end < 0 ? undefined : end + 1).join("\n");
}

/** The text if it is a JSON object, or else the one object among its lines. Of several, none is chosen. */
export function jsonObjectIn(text: string): string | undefined {
  if (/^\s*\{/.test(text)) return text;
  if (text.length > LIMITS.planTextBytes) return undefined;
  const lines = printedLines(text).map((line) => line.trimEnd());
  const [start, another] = lines.flatMap((line, at) => (/^\{($|")/.test(line) ? [at] : []));
  return start === undefined || another !== undefined ? undefined : jsonObjectAt(lines, start);
}
