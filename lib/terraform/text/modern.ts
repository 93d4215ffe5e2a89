import { typeOfAddress } from "@/lib/model/terraform/addresses";
import type { PlanAction, Schemas } from "@/lib/model/terraform/inputs";
import { type Cursor, cutShort, readBody, skipHeredoc } from "./body";
import type { TextChange } from "./edits";

const HEADER =
  /^# ((?:[\w.-]|\[(?:\d+|"(?:[^"\\]|\\.)*")\]){3,2000})(?: \(deposed object (\w+)\))? ((?:will|must|is|has) .*)$/;
const OPENING = /^(\S{1,3} +)?(?:resource|data) "[^"]+" "[^"]+" \{/;

const ACTIONS: [RegExp, PlanAction][] = [
  [/^will be created/, "create"],
  [/^will be destroyed/, "delete"],
  [/^will be updated/, "update"],
  [/be replaced/, "replace"],
  [/^(has moved to|will be imported)/, "no-op"],
  [/^will (no longer be managed|be removed from)/, "forget"],
];

export const isModernHeader = (line: string): boolean => HEADER.test(line.trim());

/** The plan text of Terraform 0.12 and later, and of OpenTofu. What refresh found changed is not a planned change. */
export function readModernChanges(lines: string[], schemas: Schemas): TextChange[] {
  const cursor: Cursor = { lines, at: 0 };
  const next = (): string => (lines[cursor.at++] ?? "").trim();
  const changes: TextChange[] = [];
  while (cursor.at < lines.length) {
    const [, written = "", deposed, phrase = ""] = HEADER.exec(next()) ?? [];
    const action = ACTIONS.find(([pattern]) => pattern.test(phrase))?.[1];
    if (!action) {
      skipHeredoc(cursor);
      continue;
    }
    let notes = "";
    let opening = next();
    for (; cursor.at <= lines.length && (opening === "" || opening.startsWith("#")); opening = next())
      notes += `${opening}\n`;
    if (!OPENING.test(opening)) throw cutShort();

    const movedTo = /^has moved to (.+)$/.exec(phrase)?.[1];
    const address = movedTo ?? written;
    const readsBody = schemas.has(typeOfAddress(address)) && !opening.endsWith("{}");
    changes.push({
      address,
      previousAddress: movedTo ? written : /^# \(moved from (.+)\)$/m.exec(notes)?.[1],
      action,
      deposed,
      importing: phrase.includes("imported") || notes.includes("(imported from") || undefined,
      destroysFirst: action === "replace" ? opening.startsWith("-") : undefined,
      keepsOld: action === "replace" && opening.slice(0, 3).includes("."),
      requested: /tainted|as requested|replace_triggered_by/.test(phrase) || undefined,
      references: {},
      edit: readsBody ? readBody(cursor, "~", "object") : { op: "~", attributes: new Map() },
    });
  }
  return changes;
}
