// What to do about drift.

import { remembered } from "@/lib/base/collections";
import { isEmpty, isSecret, someLeaf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { DISK_SOURCES, ROOT } from "@/lib/catalog/fields/disks";
import { showCell } from "@/lib/diff/display";
import type { Field } from "@/lib/diff/field";
import { attributeLines, mapKey, quoted } from "@/lib/diff/hcl";
import { isOrder } from "@/lib/diff/order";
import type { Row } from "@/lib/diff/rows";
import { keyOf, lineageOf, topFieldOf } from "@/lib/diff/rows";
import type { Comparison } from "../comparison";
import { sharedAnalysis } from "../comparison";
import { nounOf } from "../resource";
import type { Problem } from "../results";
import { codedResourceOf, isConfigured, siblingsBehind } from "./in-code";
import { ignorePathOf, isFilledInByAws, remediesForDrift } from "./remedies";

type Advice = Pick<Problem, "fix" | "snippet" | "lastResort" | "remedies" | "setBy">;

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

const isTag = ({ member, field }: Row): boolean =>
  member !== undefined && (field.type === "map" || field.name === "tag");

/** A tag's finding shows that tag, and not all the others again. */
function snippetOfMember({ resource: { stored } }: Comparison, member: Row): string | undefined {
  const [top, { field, member: name = "" }, live] = [topFieldOf(member), member, member.cells.aws?.raw];
  const values = [live, ...[top.name, ...(top.also ?? [])].map((each) => stored?.attributes[each])];
  if (values.some((value) => someLeaf(value, isSecret))) return undefined;
  if (live === undefined) return `# Remove ${quoted(name)} from ${top.name}.`;
  if (field.type !== "map") return attributeLines(field, { [field.name]: [live] }).join("\n");
  return `# In ${field === top ? "" : `${top.name}, under `}${field.name}:\n${mapKey(name)} = ${quoted(String(live))}`;
}

/** An apply puts back only what the configuration sets, unless leaving it out means "none". */
function howToRestore(comparison: Comparison, row: Row): string {
  const isSet = isFilledInByAws(row) ? isConfigured(comparison, row) : "yes";
  if (isSet === "yes") return "Run terraform apply to put the state's value back.";
  const outcome = "an apply changes nothing in AWS, and only accepts AWS's value into the state";
  const cure = `set ${keyOf(row)} there to ${isEmpty(row.cells.state?.raw) ? "what it should be" : showCell(row, "state")}, and then apply`;
  return isSet === "no"
    ? `The configuration does not set it, so ${outcome}. To undo the change, ${cure}.`
    : `If the configuration sets it, run terraform apply to put the state's value back. If not, ${outcome}: ${cure}.`;
}

/** A block's snippet is made once, however many of its rows differ. */
const snippetsOf = sharedAnalysis(() => new Map<Field, string | undefined>());

function snippetOf(comparison: Comparison, row: Row): string | undefined {
  // The values give the order in a few lines, where the blocks would fill pages.
  if (isOrder(row)) return undefined;
  const [top, tag] = [topFieldOf(row), lineageOf(row).find(isTag)];
  if (tag) return snippetOfMember(comparison, tag);
  return remembered(snippetsOf(comparison), top, () => snippetFor(comparison, top));
}

export function adviceFor(comparison: Comparison, row: Row): Advice {
  const { estate, resource, surroundings } = comparison;
  const top = topFieldOf(row);
  const owners = siblingsBehind(comparison, row).map(({ address }) => address);
  if (owners.length > 0)
    return {
      fix: `${listed(owners)} sets this, not the ${nounOf(resource)}. Run terraform apply where that is to put it back. If it is meant to be so, change or delete that resource.`,
      setBy: owners[0],
    };
  // The provider refuses default_version beside update_default_version.
  if (top.name === "default_version" && resource.stored?.attributes.update_default_version === true)
    return {
      fix: "The template has update_default_version, so the next version that Terraform makes becomes the default again. Settle the template's other differences, and this one follows.",
    };
  const coded = codedResourceOf(resource);
  const unlessIgnored = coded || resource.change?.configured ? "" : " No apply changes what is under ignore_changes.";
  const isBuiltElsewhere = top.name === "image_id" && surroundings.newerVersion;
  const keep = isBuiltElsewhere
    ? "If an image pipeline is meant to write it, keep its image: add image_id to ignore_changes, or look the image up with a data source."
    : `To keep what AWS has, write it into the ${nounOf(resource)}'s configuration.`;
  // Ignoring disks would hide the next real change to them too.
  const canBeIgnored = !holdsDisks(top) && !coded?.isDownloaded;
  return {
    fix: `${howToRestore(comparison, row)} ${keep}${unlessIgnored}`,
    snippet: snippetOf(comparison, row),
    lastResort: canBeIgnored ? `lifecycle {\n  ignore_changes = [${ignorePathOf(row)}]\n}` : undefined,
    remedies: estate.inputs.withRemedies ? remediesForDrift(row, canBeIgnored) : [],
  };
}
