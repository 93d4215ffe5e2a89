// A resource as its plan would leave it.

import { unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { dig, isBlank, isBlock, isUnknown, recordOf, textsOf, UNKNOWN } from "@/lib/base/values";
import { launchTemplate } from "@/lib/catalog/types/launch-template";
import { holdsUnknown } from "@/lib/diff/align";
import type { Field } from "@/lib/diff/field";
import { spelledAlike } from "@/lib/diff/spelling";
import type { PlannedChange } from "@/lib/model/terraform/inputs";
import { awsAttributesOf } from "../comparison";
import type { Estate } from "../estate";
import type { Resource } from "../resource";
import { attachedBy, attributeAttaching, siblingsOf } from "../siblings";

/** What the configuration's expression for a path refers to. Plans say it only for top-level attributes. */
export const referencesAt = (change: PlannedChange | undefined, path: string): string[] =>
  change?.references[path.split(".")[0] ?? ""] ?? [];

const MIXED_TEMPLATE = ["mixed_instances_policy", 0, "launch_template", 0, "launch_template_specification", 0];

/** Some providers plan a mixed policy's version as null when it is only not known yet. */
export function hasVersionPlannedAsNull(change: PlannedChange | undefined): boolean {
  const specification = dig(change?.after, ...MIXED_TEMPLATE);
  const readsVersion = referencesAt(change, "mixed_instances_policy").some((each) =>
    /\.(latest|default)_version$/.test(each),
  );
  return readsVersion && isBlock(specification) && isBlank(specification.version);
}

export function afterOf(change: PlannedChange | undefined): Attributes | undefined {
  if (!hasVersionPlannedAsNull(change)) return change?.after;
  const after = structuredClone(change?.after);
  recordOf(dig(after, ...MIXED_TEMPLATE)).version = UNKNOWN;
  return after;
}

const OF_THE_TEMPLATE_ITSELF =
  /^(tags|tags_all|default_version|update_default_version|latest_version|name|name_prefix|region)$/;

/** The attributes of a template's version that the plan changes. */
export function versionChangesIn({ before = {}, after = {} }: Pick<PlannedChange, "before" | "after">): string[] {
  const differsIn = (field: Field): boolean =>
    holdsUnknown(after[field.name]) || !spelledAlike(field, before[field.name], after[field.name]);
  return launchTemplate.fields
    .filter((field) => !OF_THE_TEMPLATE_ITSELF.test(field.name) && differsIn(field))
    .map(({ name }) => name);
}

export const addsVersion = (change: PlannedChange | undefined): boolean =>
  change?.action === "update" && (isUnknown(change.after?.latest_version) || versionChangesIn(change).length > 0);

/** A group's own lists only mirror its attachments, which the plan may move. */
function withPlannedAttachments({ future }: Estate, resource: Resource, attributes: Attributes): Attributes {
  if (!future) return attributes;
  const detached = attachedBy(siblingsOf(future.siblingsBefore, resource));
  const attached = attachedBy(siblingsOf(future.siblingsAfter, resource));
  if (detached.length + attached.length === 0) return attributes;
  const listFor = (name: string): string[] =>
    unique([
      ...textsOf(attributes[name]).filter((each) => !detached.includes(each)),
      ...attached.filter((each) => attributeAttaching(each) === name),
    ]);
  return { ...attributes, target_group_arns: listFor("target_group_arns"), load_balancers: listFor("load_balancers") };
}

export function plannedAttributesOf(estate: Estate, resource: Resource): Attributes | undefined {
  const { change, stored, presence } = resource;
  if (change?.action === "delete" || stored?.deposed || presence.status === "out-of-reach") return undefined;
  const attributes = afterOf(change) ?? awsAttributesOf(estate, resource);
  return attributes && withPlannedAttachments(estate, resource, attributes);
}

export function resourceOfChange(estate: Estate, change: PlannedChange): Resource | undefined {
  return estate
    .once(resourceOfChange, estate, () => new Map(estate.resources.map((resource) => [resource.change, resource])))
    .get(change);
}
