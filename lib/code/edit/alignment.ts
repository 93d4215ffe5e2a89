import { ASSIGNMENT, aligned } from "@/lib/diff/hcl";

// Code that terraform fmt had lined up stays so after an edit.

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

/** Not one whose value goes on in further lines: those may be a script's. */
const isWholeAssignment = (line: string | undefined, indent: string): boolean =>
  line !== undefined && ASSIGNMENT.test(line) && indentOf(line) === indent && !/<<|[[{(]\s*$/.test(line);

/** The neighbouring assignments around a line, or else those that end just above it. */
function runAt(lines: string[], line: number): [from: number, to: number] {
  const at = ASSIGNMENT.test(lines[line] ?? "") ? line : line - 1;
  const indent = indentOf(lines[at] ?? "");
  let [from, to] = [at, at];
  while (isWholeAssignment(lines[to], indent)) to++;
  while (to > at && isWholeAssignment(lines[from - 1], indent)) from--;
  return [from, to];
}

/** `offset` is where the two texts begin to differ. Nothing before `floor` is moved. */
export function realigned(before: string, after: string, offset: number, floor: number): string {
  const [old, lines] = [before.split("\n"), after.split("\n")];
  const line = before.slice(0, offset).split("\n").length - 1;
  const oldRun = old.slice(...runAt(old, line));
  const [from, to] = runAt(lines, line);
  const wasAligned = aligned(oldRun).join("\n") === oldRun.join("\n");
  if (!wasAligned || from === to || lines.slice(0, from).join("\n").length < floor) return after;
  return lines.toSpliced(from, to - from, ...aligned(lines.slice(from, to))).join("\n");
}
