// AWS shows in clear what Terraform marks sensitive. All that the engine says about a resource passes through here.

import { remembered, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { isRecord, isSecret, someLeaf } from "@/lib/base/values";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { templateSource } from "@/lib/catalog/types/launch-template";
import { SENSITIVE } from "@/lib/diff/display";
import { SIDES } from "@/lib/diff/field";
import { fromAws } from "@/lib/diff/from-aws";
import { quoted } from "@/lib/diff/hcl";
import { isSensitive, rowsWhere } from "@/lib/diff/rows";
import { lastSegment, parseArn } from "@/lib/model/aws/arn";
import type { Items } from "@/lib/model/aws/inventory";
import type { StateResource } from "@/lib/model/terraform";
import type { Context } from "./context";
import { examine } from "./context";
import { comparedRows } from "./rules/drift";
import { siblingsOf } from "./siblings";
import type { Subject } from "./subject";

export type Mask = <T>(value: T) => T;

const UNMASKED: Mask = (value) => value;
/** Links and enums, which hold no value of the resource and must keep working. */
const STRUCTURE = new Set(["status", "resourceKey", "noun"]);

const hasSecret = ({ stored, change }: Subject, siblings: StateResource[]): boolean =>
  [stored?.attributes, change?.before, change?.after, ...siblings.map(({ attributes }) => attributes)].some((side) =>
    someLeaf(side, isSecret),
  );

/** A group can be pinned to an older version of a template, with another value in the same sensitive place. */
function awsSidesOf(context: Context, subject: Subject): Attributes[] {
  const { aws, around } = examine(context, subject);
  if (!aws || subject.type !== "aws_launch_template") return aws ? [aws] : [];
  const template = subject.live?.item as Items["templates"];
  return context.world
    .where(
      "templateVersions",
      subject.region,
      "template",
      (version) => version.LaunchTemplateId,
      template.LaunchTemplateId,
    )
    .map((version) => fromAws(RESOURCE_TYPES[subject.type].fields, templateSource(template, version), around));
}

/** Whatever stands where a state or plan has a sensitive value: it is the same setting, changed or not. */
function ownSecrets(context: Context, subject: Subject): string[] {
  if (!hasSecret(subject, siblingsOf(context.siblings, subject))) return [];
  const examined = examine(context, subject);
  const texts: string[] = [];
  for (const aws of awsSidesOf(context, subject))
    for (const row of rowsWhere(comparedRows({ ...examined, aws }), (each) => !each.children && isSensitive(each)))
      for (const side of SIDES) {
        const leaves = [row.cells[side]?.raw].flat();
        for (const leaf of leaves) {
          const text = isSecret(leaf) ? examined.around.reveal(leaf) : leaf;
          if (text && typeof text !== "object")
            texts.push(String(text), ...(row.field.joined ? String(text).split(",") : []));
        }
      }
  return texts;
}

/** A resource's own secrets, and those of what it launches from, which its chain and its findings repeat. */
export function secretsOf(context: Context, key: string): string[] {
  const own = (each: string): string[] =>
    remembered(context.secrets, each, () =>
      (context.byKey.get(each) ?? []).flatMap((subject) => ownSecrets(context, subject)),
    );
  return [key, ...(context.launchers.get(key) ?? [])].flatMap(own);
}

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** As written, as quoted in HCL, and as the name at the end of an ARN. A short one counts only as a word of its own. */
function patternOf(secrets: string[]): RegExp {
  const spellings = unique(
    secrets.flatMap((secret) => [secret, quoted(secret).slice(1, -1), parseArn(secret) && lastSegment(secret)]),
  );
  const longestFirst = spellings.filter(Boolean).sort((a, b) => b.length - a.length);
  const alternatives = longestFirst.map((text) =>
    text.length < 4 ? `(?<![\\w.-])${literally(text)}(?![\\w-])` : literally(text),
  );
  return new RegExp(alternatives.join("|"), "gi");
}

export function maskOf(secrets: string[]): Mask {
  if (secrets.length === 0) return UNMASKED;
  const pattern = patternOf(secrets);
  const maskText = (text: string): string =>
    text
      .split(SENSITIVE)
      .map((part) => part.replace(pattern, SENSITIVE))
      .join(SENSITIVE);
  const mask = (value: unknown): unknown => {
    if (typeof value === "string") return maskText(value);
    if (Array.isArray(value)) return value.map(mask);
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      // A tag can have any name.
      Object.entries(value).map(([name, inner]) => [
        name,
        STRUCTURE.has(name) && ("links" in value || "key" in value) ? inner : mask(inner),
      ]),
    );
  };
  return mask as Mask;
}
