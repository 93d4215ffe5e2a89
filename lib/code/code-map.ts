import { groupBy } from "@/lib/base/collections";
import { SCHEMAS } from "@/lib/catalog/schemas";
import type { CodedSetting, CodeMap, Position } from "@/lib/model/terraform/code";
import { stepName } from "@/lib/model/terraform/code";
import type { Module } from "./modules";
import type { Origin } from "./origin";
import { originOf, ownedPosition } from "./origin";
import type { Attribute, Block, Body, Expression } from "./syntax";
import { attributeIn, blocksIn, isDynamic, keyOfBlock, positionOf, typeOf } from "./syntax";

// Cuts the code down to positions and ignore paths.

function placed(at: Position, usedAt: Position, isSet: CodedSetting["isSet"]): CodedSetting {
  return at.file === usedAt.file && at.line === usedAt.line ? { at, isSet } : { at, usedAt, isSet };
}

function isSetBy({ expression, isIndirect }: Origin): CodedSetting["isSet"] {
  if (isIndirect) return "maybe";
  if (expression.literal) return expression.literal.value === null ? "no" : "yes";
  return expression.entries || expression.items || expression.traversal?.[0]?.startsWith("aws_") ? "yes" : "maybe";
}

function settingOfValue(value: Expression, usedAt: Position, module: Module): CodedSetting {
  const origin = originOf(value, module);
  const written = origin.expression === value ? usedAt : positionOf(origin.expression);
  return placed(ownedPosition(written, origin.module), usedAt, isSetBy(origin));
}

/** In JSON code, an object or a list of objects can be a block. */
function blocksWrittenAs({ name, value }: Attribute): Block[] {
  const objects = value.file.isJson ? (value.items ?? [value]).filter(({ entries }) => entries) : [];
  return objects.map((object) => ({ ...object, type: name, labels: [], attributes: object.entries ?? [], blocks: [] }));
}

function settingsOfAttribute(attribute: Attribute, module: Module): [string, CodedSetting][] {
  const { name, value } = attribute;
  const origin = originOf(value, module);
  const entries = origin.isIndirect || !/^(tags|labels)$/.test(name) ? [] : (origin.expression.entries ?? []);
  const ofEntries = entries.map((entry): [string, CodedSetting] => [
    stepName({ name, key: entry.name }),
    settingOfValue(entry.value, positionOf(entry), origin.module),
  ]);
  const blocks = entries.length > 0 ? [] : blocksWrittenAs(attribute);
  return blocks.length > 0
    ? settingsOfBlocks(name, blocks, module)
    : [[name, settingOfValue(value, positionOf(attribute), module)], ...ofEntries];
}

function settingOfBlock(block: Block, module: Module): CodedSetting {
  const here = positionOf(block);
  if (!isDynamic(block))
    return { ...placed(ownedPosition(here, module), here, "yes"), inner: settingsIn(block, module) };
  const repeats = attributeIn(block, "for_each");
  return { ...(repeats ? settingOfValue(repeats.value, here, module) : { at: here }), isSet: "maybe" };
}

function settingsOfBlocks(name: string, blocks: Block[], module: Module): [string, CodedSetting][] {
  const settings = blocks.map((block) => ({ key: keyOfBlock(block), setting: settingOfBlock(block, module) }));
  const keyed = settings.flatMap(({ key, setting }): [string, CodedSetting][] =>
    key === undefined ? [] : [[stepName({ name, key }), setting]],
  );
  const [first] = settings;
  if (!first) return [];
  // Of several, or of one that has another key, only the place can be told.
  const isOnlyOne = settings.length === 1 && keyed.length === 0;
  return [[name, isOnlyOne ? first.setting : { ...first.setting, isSet: "maybe", inner: undefined }], ...keyed];
}

function settingsIn({ attributes, blocks }: Body, module: Module): Record<string, CodedSetting> {
  return Object.fromEntries([
    ...attributes.flatMap((attribute) => settingsOfAttribute(attribute, module)),
    ...[...groupBy(blocks, typeOf)].flatMap(([name, same]) => settingsOfBlocks(name, same, module)),
  ]);
}

/** The last one counts, since override files come last. */
export function ignoreChangesOf(resource: Block): Attribute | undefined {
  const inJson = resource.attributes.filter(({ name }) => name === "lifecycle").flatMap(blocksWrittenAs);
  const lifecycles = [...blocksIn(resource, "lifecycle"), ...inJson];
  return lifecycles.map((lifecycle) => attributeIn(lifecycle, "ignore_changes")).findLast(Boolean);
}

/** JSON, and Terraform before 0.12, write each path as a string. */
const stepsOfText = (text: string): string[] =>
  [...text.matchAll(/\["([^"]*)"\]|([^.[\]]+)/g)].map(([, key, step]) => key ?? step ?? "");

export function ignoredIn(resource: Block): string[][] {
  const written = ignoreChangesOf(resource)?.value;
  const paths = (written?.items ?? (written ? [written] : [])).map(
    ({ traversal, literal }) => traversal ?? stepsOfText(String(literal?.value ?? "")),
  );
  return paths.filter((path) => path.length > 0).map((path) => (/^(all|\*)$/.test(path.join(".")) ? [] : path));
}

/** Only of the resources that the rules can see. */
export function codeMapOf(modules: Map<string, Module>, repository?: string): CodeMap {
  const resources: CodeMap["resources"] = {};
  for (const module of modules.values())
    for (const [name, block] of module.resources) {
      if (!SCHEMAS.has(block.labels[0] ?? "")) continue;
      const isDownloaded = module.isDownloaded || undefined;
      resources[module.prefix + name] = { ...settingOfBlock(block, module), ignored: ignoredIn(block), isDownloaded };
    }
  return { resources, repository };
}
