import { isBlank } from "@/lib/base/values";
import { EBS, ROOT } from "@/lib/catalog/fields/disks";
import type { Remedy } from "@/lib/model/findings/remedy";
import type { Step } from "@/lib/model/terraform/code";
import { ignoreChangesOf } from "../code-map";
import type { Block } from "../syntax";
import { attributeIn, blocksIn, isDynamic, keyOfBlock, positionOf, sourceOf } from "../syntax";
import { descend } from "./set-value";
import type { Editing } from "./sharing";
import { leftAlone, requireRoom } from "./sharing";
import type { TextEdit } from "./text-edits";
import { addingMember, addingTo, removing, replacing, replacingByLines } from "./text-edits";

// Adds, removes and rewrites the blocks inside a resource.

type Of<Kind> = Remedy & { kind: Kind };

const isWrittenOut = (block: Block): boolean =>
  !isDynamic(block) && block.attributes.every(({ value }) => value.literal) && block.blocks.every(isWrittenOut);

const setsNothing = (block: Block): boolean =>
  isWrittenOut(block) &&
  block.attributes.every(({ value }) => isBlank(value.literal?.value)) &&
  block.blocks.every(setsNothing);

/** The block that holds the last step. */
function parentOf(editing: Editing, steps: Step[]): Block {
  const { block, rest } = descend(editing.resource.block, steps.slice(0, -1));
  if (rest.length > 0) throw leftAlone(positionOf(block), `has no ${rest[0]?.name} block.`);
  requireRoom(editing, block);
  return block;
}

export function addBlock(editing: Editing, { steps, lines }: Of<"add-block">): TextEdit[] {
  const parent = parentOf(editing, steps);
  const last = steps.at(-1);
  const isThere = blocksIn(parent, last?.name ?? "").some((block) => keyOfBlock(block) === last?.key);
  return isThere ? [] : [addingTo(parent, lines)];
}

export function removeBlock(editing: Editing, { steps }: { steps: Step[] }): TextEdit[] {
  const parent = parentOf(editing, steps);
  const { block, rest } = descend(parent, steps.slice(-1));
  if (rest.length > 0) throw leftAlone(positionOf(parent), "does not have that block, so it comes from elsewhere.");
  return [removing(block)];
}

export function dropEmptyBlocks(editing: Editing, { steps }: { steps: Step[] }): TextEdit[] {
  const parent = parentOf(editing, steps);
  const blocks = blocksIn(parent, steps.at(-1)?.name ?? "");
  const empty = blocks.filter(setsNothing);
  if (empty.length === 0)
    throw leftAlone(positionOf(blocks[0] ?? parent), "computes the block's values. Write it only when it has one.");
  return empty.map(removing);
}

export function replaceBlocks(editing: Editing, { name, lines }: Of<"replace-blocks">): TextEdit[] {
  const resource = parentOf(editing, []);
  const [first, ...others] = blocksIn(resource, name);
  if (!first) return [addingTo(resource, lines)];
  const computed = [first, ...others].find((block) => !isWrittenOut(block) || /#|\/\/|\/\*/.test(sourceOf(block)));
  if (computed)
    throw leftAlone(positionOf(computed), "holds expressions or comments that rewriting the block would lose.");
  return [lines.length > 0 ? replacingByLines(first, lines) : removing(first), ...others.map(removing)];
}

export function moveRootDisk(editing: Editing, { device }: Of<"move-root-disk">): TextEdit[] {
  const resource = parentOf(editing, []);
  const { block, rest } = descend(resource, [{ name: EBS, key: device }]);
  if (rest.length > 0 || blocksIn(resource, ROOT).length > 0)
    throw leftAlone(positionOf(resource), `has no ${EBS} to move.`);
  const notOfRoot = block.attributes.filter(({ name }) => /^(device_name|snapshot_id|no_device)$/.test(name));
  return [replacing({ ...block, end: block.start + EBS.length }, ROOT), ...notOfRoot.map(removing)];
}

export function rename(editing: Editing, { from, to }: Of<"rename">): TextEdit[] {
  const resource = parentOf(editing, []);
  const attribute = attributeIn(resource, from);
  if (!attribute || attributeIn(resource, to))
    throw leftAlone(positionOf(resource), `must set ${from}, and not ${to} too.`);
  return [replacing({ ...attribute, end: attribute.start + from.length }, to)];
}

/** It holds for every instance of the resource: Terraform has no other way. */
export function ignore(editing: Editing, { path }: Of<"ignore">): TextEdit[] {
  const { block } = editing.resource;
  const written = ignoreChangesOf(block)?.value;
  const [lifecycle] = blocksIn(block, "lifecycle");
  requireRoom({ ...editing, isForAllInstances: true }, written ?? lifecycle ?? block);
  if (written)
    return !written.items || written.items.some((item) => sourceOf(item) === path) ? [] : [addingMember(written, path)];
  const line = `ignore_changes = [${path}]`;
  return [lifecycle ? addingTo(lifecycle, [line]) : addingTo(block, ["lifecycle {", `  ${line}`, "}"])];
}
