import { sole } from "@/lib/base/collections";
import type { Json } from "@/lib/base/values";
import { isBlank } from "@/lib/base/values";
import { indent, mapKey } from "@/lib/diff/hcl";
import type { Remedy } from "@/lib/model/findings/remedy";
import { keysOf, modulePrefixOf } from "@/lib/model/terraform/addresses";
import type { Step } from "@/lib/model/terraform/code";
import type { Origin } from "../origin";
import { originOf, ownedPosition } from "../origin";
import type { Attribute, Block } from "../syntax";
import { attributeIn, blocksIn, isDynamic, keyOfBlock, positionOf, sourceOf } from "../syntax";
import type { Editing } from "./sharing";
import { leftAlone, requireOwn, requireRoom } from "./sharing";
import type { TextEdit } from "./text-edits";
import { addingMember, addingTo, removing, replacing } from "./text-edits";

// Gives one attribute, map entry or list member a new value.

type Setting = Extract<Remedy, { kind: "set" }>;

const IS_COMPUTED = "computes the value, so it is yours to change.";

/** Goes down through blocks for as long as they are there, and gives the steps that are left. */
export function descend(from: Block, steps: Step[]): { block: Block; rest: Step[] } {
  const [step, ...rest] = steps;
  const blocks = step ? blocksIn(from, step.name) : [];
  if (!step || blocks.length === 0) return { block: from, rest: steps };
  const candidates = step.key === undefined ? blocks : blocks.filter((block) => keyOfBlock(block) === step.key);
  const only = sole(candidates);
  if (only && !isDynamic(only)) return descend(only, rest);
  const unclear = candidates[0] ?? blocks.find((block) => keyOfBlock(block) === undefined);
  if (unclear) throw leftAlone(positionOf(unclear), "makes these blocks in a way that is yours to change.");
  return { block: from, rest: steps };
}

/** The lines that set an attribute inside blocks that are not there yet. */
function linesFor([step, ...rest]: Step[], value: string): string[] {
  if (!step) return [];
  if (rest.length > 0) return [`${step.name} {`, ...indent(linesFor(rest, value)), "}"];
  return [`${step.name} = ${step.key === undefined ? value : `{ ${mapKey(step.key)} = ${value} }`}`];
}

const spelling = (value: Json | undefined): string =>
  isBlank(value) ? "" : Array.isArray(value) ? value.map(String).sort().join() : String(value);

function referenceTo({ source }: Setting, { address }: Editing, { module }: Origin): string | undefined {
  if (!source || keysOf(source.address + address) !== "" || modulePrefixOf(source.address) !== module.prefix)
    return undefined;
  return `${source.address.slice(module.prefix.length)}.${source.attribute}`;
}

function replaceValue(editing: Editing, remedy: Setting, origin: Origin, whole?: Attribute): TextEdit[] {
  const { expression, module, through, unsetInput } = origin;
  const at = ownedPosition(positionOf(expression), module);
  const reference = referenceTo(remedy, editing, origin);
  const namesWrongResource = reference && expression.traversal?.[0] === remedy.source?.insteadOfType;
  if (origin.isIndirect || (!expression.literal && !namesWrongResource)) throw leftAlone(at, IS_COMPUTED);
  if (sourceOf(expression) === remedy.value) return [];
  if (
    expression.literal &&
    expression.literal.value !== null &&
    spelling(expression.literal.value) !== spelling(remedy.was)
  )
    throw leftAlone(at, "has another value than Terraform last used. Apply that first, or change it yourself.");

  const value = (namesWrongResource ? reference : remedy.value) ?? "null";
  const caller = module.call?.from;
  if (unsetInput && caller) {
    const fallback = attributeIn(module.variables.get(unsetInput.name), "default");
    if (fallback?.value !== expression)
      throw leftAlone(positionOf(unsetInput.call), `leaves ${unsetInput.name} to its default.`);
    requireRoom(editing, unsetInput.call, caller);
    requireOwn(editing, caller, positionOf(unsetInput.call), through);
    return [addingTo(unsetInput.call, [`${unsetInput.name} = ${value}`])];
  }
  requireOwn(editing, module, positionOf(expression), through);
  if (expression.file.isJson && namesWrongResource) return [replacing(expression, JSON.stringify(`\${${value}}`))];
  const canGo = remedy.value === undefined && whole?.value === expression && !expression.file.isJson;
  return [canGo ? removing(whole) : replacing(expression, value)];
}

function setEntry(editing: Editing, remedy: Setting, map: Origin, key: string): TextEdit[] {
  const { expression, module, through } = map;
  const entry = expression.entries?.findLast(({ name }) => name === key);
  if (map.isIndirect || map.unsetInput || !expression.entries)
    throw leftAlone(ownedPosition(positionOf(expression), module), IS_COMPUTED);
  requireOwn(editing, module, positionOf(expression), through);
  if (entry && remedy.value !== undefined) return replaceValue(editing, remedy, originOf(entry.value, module));
  requireRoom(editing, expression, module);
  if (entry) return [removing(entry)];
  // It is not here, so it comes from elsewhere, such as default_tags.
  if (remedy.was !== undefined && remedy.choice === "keep")
    throw leftAlone(positionOf(expression), `does not hold ${key}.`);
  return remedy.value === undefined ? [] : [addingMember(expression, `${mapKey(key)} = ${remedy.value}`)];
}

function setMember(editing: Editing, remedy: Setting, list: Origin): TextEdit[] {
  const members = list.isIndirect ? [] : (list.expression.items ?? []).map((item) => originOf(item, list.module));
  const member = members.find(({ expression }) => expression.literal?.value === remedy.was);
  if (!member) throw leftAlone(ownedPosition(positionOf(list.expression), list.module), IS_COMPUTED);
  return replaceValue(editing, remedy, { ...member, through: [...list.through, ...member.through] });
}

/** In JSON code, blocks are attributes that hold an object or a list of them. */
function attributeAt(attributes: Attribute[], [step, ...rest]: Step[]): Attribute | undefined {
  const attribute = attributes.findLast(({ name }) => name === step?.name);
  if (!attribute || rest.length === 0) return attribute;
  const objects = (attribute.value.items ?? [attribute.value]).map(({ entries = [] }) => ({
    attributes: entries,
    blocks: [],
  }));
  const object = sole(objects.filter((each) => step?.key === undefined || keyOfBlock(each) === step.key));
  if (!object) throw leftAlone(positionOf(attribute), IS_COMPUTED);
  return attributeAt(object.attributes, rest);
}

export function setValue(editing: Editing, remedy: Setting): TextEdit[] {
  const { block, rest } = descend(editing.resource.block, remedy.steps);
  const attribute = attributeAt(block.attributes, rest);
  const key = rest.at(-1)?.key;
  if (attribute) {
    // To restore is to write what the code leaves open. What it sets, an apply puts back.
    const origin = originOf(attribute.value, editing.resource.module);
    if (remedy.choice === "restore" && origin.expression.literal?.value !== null)
      throw leftAlone(positionOf(attribute), "sets it already. Run terraform apply to put it back.");
    if (key !== undefined) return setEntry(editing, remedy, origin, key);
    return remedy.isMember ? setMember(editing, remedy, origin) : replaceValue(editing, remedy, origin, attribute);
  }
  if (remedy.value === undefined) return [];
  if (remedy.isMember || rest.slice(0, -1).some((step) => step.key !== undefined))
    throw leftAlone(positionOf(block), "does not set it here.");
  requireRoom(editing, block);
  return [addingTo(block, linesFor(rest, remedy.value))];
}
