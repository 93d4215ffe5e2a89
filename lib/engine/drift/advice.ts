// What to do about drift in one top-level attribute.

import { isSecret, someLeaf } from "@/lib/base/values";
import { DISK_SOURCES, ROOT } from "@/lib/catalog/fields/disks";
import type { Field } from "@/lib/diff/field";
import { attributeLines } from "@/lib/diff/hcl";
import type { Comparison } from "../comparison";
import { nounOf } from "../resource";
import type { Problem } from "../rule";

type Advice = Pick<Problem, "fix" | "snippet" | "lastResort">;

/** Each finding of a block carries the snippet, so a huge one would make a report quadratic. */
const MOST_SNIPPET_CHARACTERS = 4000;

const holdsDisks = (field: Field): boolean => Boolean(field.holdsDisks || field.fields?.some(holdsDisks));

function snippetFor({ resource: { definition, stored }, aws = {} }: Comparison, top: Field): string | undefined {
  const names: readonly string[] = top.name === ROOT ? DISK_SOURCES : [top.name];
  if ([...names, ...(top.also ?? [])].some((name) => someLeaf(stored?.attributes[name], isSecret))) return undefined;
  const lines = definition.fields
    .filter(({ name }) => names.includes(name))
    .flatMap((field) => attributeLines(field, aws));
  const snippet = lines.join("\n") || `# Remove the ${top.name} block.`;
  return snippet.length > MOST_SNIPPET_CHARACTERS ? undefined : snippet;
}

export function adviceFor(comparison: Comparison, top: Field): Advice {
  const { resource, surroundings } = comparison;
  const restore = "Run terraform apply to put the state's value back.";
  // The provider refuses default_version beside update_default_version.
  if (top.name === "default_version" && resource.stored?.attributes.update_default_version === true)
    return {
      fix: "The template has update_default_version, so the next version that Terraform makes becomes the default again. Settle the template's other differences, and this one follows.",
    };
  const isBuiltElsewhere = top.name === "image_id" && surroundings.newerVersion;
  return {
    fix: isBuiltElsewhere
      ? `${restore} If an image pipeline is meant to write it, keep its image: add image_id to ignore_changes, or look the image up with a data source.`
      : `${restore} To keep what AWS has, write it into the ${nounOf(resource)}'s configuration.`,
    snippet: snippetFor(comparison, top),
    // Ignoring disks would hide the next real change to them too.
    lastResort: holdsDisks(top) ? undefined : `lifecycle {\n  ignore_changes = [${top.name}]\n}`,
  };
}
