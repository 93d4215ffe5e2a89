import { type Attributes, blocksOf, dig, isBlock, isEmpty, isUnknown, type Json } from "@/lib/base/values";
import { holdsUnknown } from "@/lib/diff/align";
import type { Field } from "@/lib/diff/field";
import { spelledAlike } from "@/lib/diff/spelling";
import type { PlannedChange } from "@/lib/model/terraform/inputs";

/** The two halves of an update or a replacement. */
export type Halves = PlannedChange & { before: Attributes; after: Attributes };

export const namesOf = (field: Field): string[] => [field.name, ...(field.also ?? [])];
export const forces = (change: PlannedChange, field: Field): boolean =>
  change.forcedBy.some((path) => namesOf(field).includes(path.split(".")[0] ?? ""));

/** The attributes of this field that the plan spells differently. */
export function shownNames(
  fields: readonly Field[],
  field: Field,
  { before, after }: Pick<Halves, "before" | "after">,
): string[] {
  return namesOf(field).filter((name) => {
    // Traffic sources mirror two other attributes, and count only where they change alone.
    const read = (half: Attributes): Json | undefined =>
      field.derived && field.view ? field.view(half, { before, after }) : half[name];
    return !spelledAlike(
      fields.find((each) => each.name === name),
      read(before),
      read(after),
    );
  });
}

/** Differs as JSON, if only in how it spells "not set". */
export const isRespelled = (field: Field, { before, after }: Halves): boolean =>
  namesOf(field).some(
    (name) =>
      !holdsUnknown(after[name]) && JSON.stringify(before[name] ?? null) !== JSON.stringify(after[name] ?? null),
  );

/** Goes down through single blocks for as long as the change is in one of their attributes. */
export function deepestShown(
  field: Field,
  before: Json | undefined,
  after: Json | undefined,
  path = field.name,
): { path: string; field: Field; after: Json | undefined } {
  const [old, planned] = [dig(before, 0), dig(after, 0)];
  const inner =
    field.nesting === "single" && isBlock(old) && isBlock(planned)
      ? field.fields?.find((each) => !spelledAlike(each, old[each.name], planned[each.name]))
      : undefined;
  return inner
    ? deepestShown(inner, dig(old, inner.name), dig(planned, inner.name), `${path}.0.${inner.name}`)
    : { path, field, after };
}

function unlistedIn(fields: readonly Field[], value: Json | undefined, path: string): string[] {
  return blocksOf(value).flatMap((member) =>
    Object.entries(member).flatMap(([name, inner]) => {
      const field = fields.find((each) => each.name === name);
      if (field) return field.fields ? unlistedIn(field.fields, inner, `${path}.${name}`) : [];
      return isEmpty(inner) ? [] : [`${path}.${name}=${isUnknown(inner) ? "?" : JSON.stringify(inner)}`];
    }),
  );
}

/** A nested attribute that no table lists, and that the plan changes. */
export function changedUnlisted(fields: readonly Field[], field: Field, change: Halves): string | undefined {
  const collect = (half: Attributes): string[] =>
    namesOf(field).flatMap((name) => {
      const inner = fields.find((each) => each.name === name)?.fields;
      return inner ? unlistedIn(inner, half[name], name) : [];
    });
  const [old, planned] = [collect(change.before), collect(change.after)];
  const pathOf = (entry: string): string => entry.slice(0, entry.indexOf("="));
  const open = new Set(planned.filter((entry) => entry.endsWith("=?")).map(pathOf));
  const changed = [
    ...planned.filter((entry) => !old.includes(entry)),
    ...old.filter((entry) => !planned.includes(entry)),
  ]
    .map(pathOf)
    .find((path) => !open.has(path));
  return changed;
}
