// The ways to add, remove and rewrite the blocks inside a resource.

import { isBlank } from "@/lib/base/values";
import { EBS, ROOT } from "@/lib/catalog/fields/disks";
import type { Remedy } from "@/lib/model/findings/remedy";
import type { Step } from "@/lib/model/terraform/code";
import { ignoreChangesOf } from "../code-map";
import type { Configured } from "../evaluate/configuration";
import type { Settings } from "../evaluate/settings";
import type { Block } from "../syntax";
import { attributeIn, blocksIn, isDynamic, sourceOf } from "../syntax";
import type { Way } from "./editing";
import { descend, isOwned, refusalAt, refusalFor, requireRoom } from "./editing";
import { NOT_OF_ROOT_DISK } from "./goals";
import { addingEntry, removingEntry } from "./set-value";
import { addingMember, addingTo, removing, replacing, replacingByLines } from "./text-edits";

type Of<Kind> = Remedy & { kind: Kind };

const isWrittenOut = (block: Block): boolean =>
  !isDynamic(block) && block.attributes.every(({ value }) => value.literal) && block.blocks.every(isWrittenOut);

const hasComment = (block: Block): boolean => /#|\/\/|\/\*/.test(sourceOf(block));

const setsNothing = (block: Block): boolean =>
  isWrittenOut(block) &&
  block.attributes.every(({ value }) => isBlank(value.literal?.value)) &&
  block.blocks.every(setsNothing);

/** The block that holds the last step. */
function parentOf(thing: Configured, steps: Step[]): Settings {
  const { settings, rest } = descend(thing, steps.slice(0, -1));
  if (rest.length > 0) throw refusalAt(thing, settings.block, `has no ${rest[0]?.name} block.`);
  return settings;
}

function editable(thing: Configured, steps: Step[] = []): Block {
  const { block } = parentOf(thing, steps);
  requireRoom(thing, block);
  return block;
}

export function addBlock(thing: Configured, { steps, lines }: Of<"add-block">): Way[] {
  const { block, repeats } = parentOf(thing, steps);
  const { name = "", key } = steps.at(-1) ?? {};
  // Tags are often made from a map, and then a new tag belongs in that map.
  const value = lines.map((line) => /^\s*value\s*= (.*)$/s.exec(line)?.[1]).find(Boolean);
  const inMaps = key && value ? (repeats.get(name) ?? []).flatMap((map) => addingEntry(map, key, value)) : [];
  // An override that has such blocks takes the place of all the original's.
  const home = block.overrides?.findLast((override) => blocksIn(override, name).length > 0) ?? block;
  if (inMaps.length === 0) requireRoom(thing, home);
  return [...inMaps, ...(isOwned(home) && !home.file.isJson ? [[addingTo(home, lines)]] : [])];
}

export function removeBlock(thing: Configured, { steps }: { steps: Step[] }): Way[] {
  const { settings, rest } = descend(thing, steps);
  if (rest.length > 0) throw refusalAt(thing, settings.block, "does not have that block, so it comes from elsewhere.");
  const [key, value] = settings.turn ?? [];
  if (!key || !value) {
    requireRoom(thing, settings.block);
    return [[removing(settings.block)]];
  }
  const ways = removingEntry(key.entry);
  if (ways.length === 0) throw refusalFor(thing, value);
  return ways;
}

export function dropEmptyBlocks(thing: Configured, { steps }: { steps: Step[] }): Way[] {
  const parent = editable(thing, steps);
  const blocks = blocksIn(parent, steps.at(-1)?.name ?? "");
  const empty = blocks.filter(setsNothing);
  if (empty.length === 0)
    throw refusalAt(thing, blocks[0] ?? parent, "computes the block's values. Write it only when it has one.");
  return [empty.map(removing)];
}

export function replaceBlocks(thing: Configured, { steps, lines }: Of<"replace-blocks">): Way[] {
  const parent = editable(thing, steps);
  const [first, ...others] = blocksIn(parent, steps.at(-1)?.name ?? "");
  if (!first) return [[addingTo(parent, lines)]];
  // A comment between nested blocks would end up beside another one.
  const commented = steps.length > 1 && hasComment(parent) ? parent : undefined;
  const computed = [first, ...others].find((block) => !isWrittenOut(block) || hasComment(block)) ?? commented;
  if (computed) throw refusalAt(thing, computed, "holds expressions or comments that rewriting the block would lose.");
  return [[lines.length > 0 ? replacingByLines(first, lines) : removing(first), ...others.map(removing)]];
}

export function moveRootDisk(thing: Configured, { device }: Of<"move-root-disk">): Way[] {
  const resource = editable(thing);
  const { settings, rest } = descend(thing, [{ name: EBS, key: device }]);
  const { block } = settings;
  if (rest.length > 0 || settings.turn || blocksIn(resource, ROOT).length > 0)
    throw refusalAt(thing, resource, `has no ${EBS} to move.`);
  const notOfRoot = block.attributes.filter(({ name }) => NOT_OF_ROOT_DISK.test(name));
  return [[replacing({ ...block, end: block.start + EBS.length }, ROOT), ...notOfRoot.map(removing)]];
}

export function rename(thing: Configured, { from, to }: Of<"rename">): Way[] {
  const resource = editable(thing);
  const attribute = attributeIn(resource, from);
  if (!attribute || attributeIn(resource, to)) throw refusalAt(thing, resource, `must set ${from}, and not ${to} too.`);
  return [[replacing({ ...attribute, end: attribute.start + from.length }, to)]];
}

export function ignore(thing: Configured, { path }: Of<"ignore">): Way[] {
  const { block } = thing.settings;
  const written = ignoreChangesOf(block)?.value;
  const [lifecycle] = blocksIn(block, "lifecycle");
  requireRoom(thing, written ?? lifecycle ?? block);
  if (written) return written.items ? [[addingMember(written, path)]] : [];
  const line = `ignore_changes = [${path}]`;
  return [[lifecycle ? addingTo(lifecycle, [line]) : addingTo(block, ["lifecycle {", `  ${line}`, "}"])]];
}
