// What a remedy promises, in terms that evaluating the edited code can confirm.

import { isBlank } from "@/lib/base/values";
import { EBS, ROOT } from "@/lib/catalog/fields/disks";
import type { Remedy } from "@/lib/model/findings/remedy";
import type { Configuration, Configured } from "../evaluate/configuration";
import { constantOf } from "../evaluate/expressions";
import type { Leaves, Path } from "../evaluate/settings";
import { addLeaves, leavesOf, pathOf, pathOfIgnored, settingsOf } from "../evaluate/settings";
import type { Value } from "../evaluate/values";
import { isSame, scalar, textIn, unknown } from "../evaluate/values";
import { parseHcl, parseValue } from "../parse-hcl";
import { descend, pathTo } from "./editing";

export type Change = Exclude<Remedy, { kind: "append" }>;

/** Below `paths`, the resource is to have just these leaves, or else just those of `alternative`. */
export interface Goal {
  paths: Path[];
  leaves: Leaves;
  alternative?: Leaves;
}

export const NOT_OF_ROOT_DISK = /^(device_name|snapshot_id|no_device)$/;

const below = (leaves: Leaves, ...paths: Path[]): [Path, Value][] =>
  [...leaves].filter(([path]) => paths.some((start) => path.startsWith(start)));

export function valueOfText(hcl = "null"): Value {
  const expression = parseValue(hcl);
  return expression ? constantOf(expression) : { kind: "failed" };
}

function leavesOfLines(lines: string[], path: Path): Leaves {
  const file = { path: "", text: `x {\n${lines.join("\n")}\n}\n`, isJson: false, isDownloaded: true };
  const [block] = parseHcl(file).blocks;
  return block ? leavesOf(settingsOf(block, { named: unknown }), path) : new Map();
}

function moved(leaves: Leaves, from: Path, to: Path, keeps = (_name: string): boolean => true): Goal {
  const kept = below(leaves, from).filter(([path]) => keeps(path.slice(from.length).replace(/[",]/g, "")));
  return { paths: [from, to], leaves: new Map(kept.map(([path, value]) => [to + path.slice(from.length), value])) };
}

function goalOfSetting(configuration: Configuration, thing: Configured, change: Change & { kind: "set" }): Goal {
  const path = pathTo(descend(thing, change.steps));
  const [now, { source }] = [thing.leaves.get(path), change];
  const leavesWith = (value: Value): Leaves => {
    if (!change.isMember || now?.kind !== "list") return addLeaves(new Map(), path, value);
    const items = now.items.map((item) => (textIn(item) === change.was ? value : item));
    // With no such member there is nothing to replace, and the goal cannot be met.
    return new Map([
      [path, { ...now, items: now.items.some((item) => textIn(item) === change.was) ? items : [value] }],
    ]);
  };
  return {
    paths: [path],
    leaves: leavesWith(valueOfText(change.value)),
    alternative: source && leavesWith(configuration.attributeOf(source.address, source.attribute)),
  };
}

export function goalOf(configuration: Configuration, thing: Configured, change: Change): Goal {
  switch (change.kind) {
    case "set":
      return goalOfSetting(configuration, thing, change);
    case "add-block": {
      const leaves = leavesOfLines(change.lines, descend(thing, change.steps.slice(0, -1)).path);
      return { paths: [pathTo(descend(thing, change.steps))], leaves };
    }
    case "remove-block":
      return { paths: [pathTo(descend(thing, change.steps))], leaves: new Map() };
    case "drop-empty-blocks": {
      const path = descend(thing, change.steps.slice(0, -1)).path + pathOf(change.steps.at(-1)?.name);
      const filled = below(thing.leaves, path).filter(([, value]) => value.kind !== "scalar" || !isBlank(value.value));
      return { paths: [path], leaves: new Map(filled) };
    }
    case "replace-blocks": {
      const path = pathTo(descend(thing, change.steps.slice(0, -1)));
      return { paths: [path + pathOf(change.steps.at(-1)?.name)], leaves: leavesOfLines(change.lines, path) };
    }
    case "move-root-disk":
      return moved(thing.leaves, pathOf(EBS, change.device), pathOf(ROOT), (name) => !NOT_OF_ROOT_DISK.test(name));
    case "rename":
      return moved(thing.leaves, pathOf(change.from), pathOf(change.to));
    case "ignore": {
      const path = pathOfIgnored(parseValue(change.path)?.traversal ?? [change.path]);
      return { paths: [path], leaves: new Map([[path, scalar(true)]]) };
    }
  }
}

export const isWithin = ({ paths }: Goal, path: Path): boolean => paths.some((start) => path.startsWith(start));

export function isMet({ paths, leaves, alternative }: Goal, thing: Configured | undefined): boolean {
  const found = thing && below(thing.leaves, ...paths);
  const matches = (wanted: Leaves | undefined): boolean =>
    found !== undefined &&
    found.length === wanted?.size &&
    found.every(([path, value]) => {
      const expected = wanted.get(path);
      return expected && value.kind !== "failed" && isSame(value, expected);
    });
  return matches(leaves) || matches(alternative);
}
