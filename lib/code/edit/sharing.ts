import { InputError } from "@/lib/base/errors";
import { listed } from "@/lib/base/words";
import { isJudged } from "@/lib/catalog/types";
import { withoutKeys } from "@/lib/model/terraform/addresses";
import type { Position } from "@/lib/model/terraform/code";
import { positionInWords } from "@/lib/model/terraform/code";
import type { CodedBlock, Module } from "../modules";
import type { Origin } from "../origin";
import type { Block, Body } from "../syntax";
import { positionOf } from "../syntax";

// A value that several resources read must not be changed for one of them.

/** The addresses that the state has, by address without keys. */
export type Instances = Map<string, string[]>;

export interface Editing {
  modules: Map<string, Module>;
  instances: Instances;
  address: string;
  resource: CodedBlock;
  /** Every instance of the resource needs this same change. */
  isForAllInstances: boolean;
}

export const leftAlone = (at: Position, why: string): InputError => new InputError(`${positionInWords(at)} ${why}`);

const usesInBody = ({ attributes, blocks }: Body): string[] => [
  ...attributes.flatMap(({ value }) => value.uses),
  ...blocks.flatMap(usesInBody),
];

/** Outputs only pass a value on, and a fleet resource that the state lacks has a count of 0. */
function readersOf(name: string, module: Module, instances: Instances): number {
  const counts = ({ type, labels }: Block): boolean => {
    if (type === "output" || type === "variable") return false;
    return type !== "resource" || !isJudged(labels[0] ?? "") || instances.has(module.prefix + labels.join("."));
  };
  return module.blocks
    .filter(counts)
    .flatMap(usesInBody)
    .filter((use) => use === name).length;
}

/** Refuses an edit at `at`, a place in `module`, that would reach further than the one resource. */
export function requireOwn(editing: Editing, module: Module, at: Position, through: Origin["through"] = []): void {
  const { modules, instances, address, isForAllInstances } = editing;
  if (module.isDownloaded) throw leftAlone(at, "is in a downloaded module, which is never edited.");
  if (!isForAllInstances)
    throw leftAlone(
      at,
      `also sets it for ${listed(instances.get(withoutKeys(address))?.filter((each) => each !== address) ?? [])}.`,
    );
  const twin = [...modules.values()].find((other) => other !== module && other.directory === module.directory);
  if (twin) throw leftAlone(at, `is in a module that ${twin.prefix.slice(0, -1)} uses too.`);
  const shared = through.find((step) => readersOf(step.name, step.module, instances) > 1);
  if (shared) throw leftAlone(at, `sets ${shared.name}, which is used elsewhere too.`);
}

/** Nothing but HCL can be given new lines. */
export function requireRoom(
  editing: Editing,
  block: Pick<Block, "file" | "line" | "start" | "end">,
  module = editing.resource.module,
): void {
  requireOwn(editing, module, positionOf(block));
  if (block.file.isJson) throw leftAlone(positionOf(block), "is JSON, where only existing values are changed.");
}
