import { type Attributes, blocksOf, isUnknown, textOf } from "@/lib/base/values";
import { type Field, fieldsLeadingTo, type ReferenceKind } from "@/lib/diff/field";
import type { TemplateSpecification } from "@/lib/model/aws/inventory";

export interface Reference {
  kind: ReferenceKind;
  value: string;
  /** Dotted with positions, and the same without them. */
  path: string;
  key: string;
  /** For a template. The version is absent while it is unknown. */
  template?: TemplateSpecification;
}

const referringFields = fieldsLeadingTo((field) => field.refers !== undefined);

function templateOf(specification: Attributes): TemplateSpecification {
  return {
    LaunchTemplateId: textOf(specification.id ?? specification.launch_template_id),
    LaunchTemplateName: textOf(specification.name ?? specification.launch_template_name),
    Version: isUnknown(specification.version) ? undefined : (textOf(specification.version) ?? "$Default"),
  };
}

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
    if (field.refers === "template") {
      for (const template of blocksOf(raw).map(templateOf)) {
        const value = template.LaunchTemplateId ?? template.LaunchTemplateName;
        if (value) found.push({ kind: "template", value, template, path: `${here.path}.0`, key: here.key });
      }
    } else if (field.fields) {
      for (const [index, member] of blocksOf(raw).entries())
        referencesOf(field.fields, member, `${here.path}.${index}.`, `${here.key}.`, found);
    } else if (field.refers && !field.also?.some((name) => textOf(owner[name]))) {
      for (const written of Array.isArray(raw) ? raw : [raw]) {
        if (typeof written !== "string") continue;
        for (const value of field.joined ? written.split(",").map((part) => part.trim()) : [written])
          if (value) found.push({ kind: field.refers, value, path: here.path, key: here.key });
      }
    }
  }
  return found;
}
