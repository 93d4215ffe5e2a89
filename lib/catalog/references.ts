import { type Attributes, blocksOf, isEmpty, isRecord, textOf } from "@/lib/base/values";
import { type Field, fieldsLeadingTo } from "@/lib/diff/field";
import type { Referent } from "@/lib/model/aws/lookups";
import { REFERS_TO } from "./referents";
import type { TemplateSpecification } from "./shapes";

export interface Reference {
  to: Referent;
  /** Empty for a template that is known only after apply. */
  value: string;
  /** Dotted with positions, and the same without them. */
  path: string;
  key: string;
  /** For a template. The version is absent while it is unknown. */
  template?: TemplateSpecification;
}

const referringFields = fieldsLeadingTo((field) => field.refers !== undefined);

/** When a group moves to another template by name, the provider plans this word as the id, and sends the name alone. */
export const PLACEHOLDER_ID = "unknown";

export function templateReference(specification: Attributes, path: string): Reference {
  const id = textOf(specification.id ?? specification.launch_template_id);
  const template = {
    LaunchTemplateId: id === PLACEHOLDER_ID ? undefined : id,
    LaunchTemplateName: textOf(specification.name ?? specification.launch_template_name),
    Version: isRecord(specification.version) ? undefined : (textOf(specification.version) ?? "$Default"),
  };
  const value = template.LaunchTemplateId ?? template.LaunchTemplateName ?? "";
  return { to: REFERS_TO.template, value, template, path, key: withoutPositions(path) };
}

export const withoutPositions = (path: string): string => path.replace(/\.\d+/g, "");

/** Everything that a resource names and needs in order to launch. Unknown and sensitive values name nothing. */
export function referencesOf(
  fields: readonly Field[],
  owner: Attributes,
  path = "",
  key = "",
  found: Reference[] = [],
): Reference[] {
  for (const field of referringFields(fields)) {
    const raw = field.view ? field.view(owner, {}) : owner[field.name];
    if (!raw) continue;
    const here = { path: path + field.name, key: key + field.name };
    if (field.refers === REFERS_TO.template) {
      for (const specification of blocksOf(raw).filter((each) => !isEmpty(each)))
        found.push(templateReference(specification, `${here.path}.0`));
    } else if (field.fields) {
      for (const [index, member] of blocksOf(raw).entries())
        referencesOf(field.fields, member, `${here.path}.${index}.`, `${here.key}.`, found);
    } else if (field.refers && !field.also?.some((name) => textOf(owner[name]))) {
      for (const written of Array.isArray(raw) ? raw : [raw]) {
        if (typeof written !== "string") continue;
        for (const value of field.joined ? written.split(",").map((part) => part.trim()) : [written])
          if (value) found.push({ to: field.refers, value, path: here.path, key: here.key });
      }
    }
  }
  return found;
}
