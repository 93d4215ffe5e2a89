import type { Attributes, Json } from "@/lib/base/values";
import { withoutKeys } from "./addresses";

// All that is kept of Terraform code: where things are set, and what is ignored. It holds no value and no expression.

/** `file` is relative to the root module. */
export interface Position {
  file: string;
  line: number;
}

/** One step down into a resource. `key` picks a map's entry, or a block by its tag name or device. */
export interface Step {
  name: string;
  key?: string;
}

export interface CodedSetting {
  /** The line that the user owns. */
  at: Position;
  /** Where the resource reads it, if that is elsewhere. */
  usedAt?: Position;
  /** `maybe`: it is computed, and can come out as null. */
  isSet: "yes" | "no" | "maybe";
  /** Of a block or a map, by `name` and by `name[key]`. */
  inner?: Record<string, CodedSetting>;
}

export interface CodedResource extends CodedSetting {
  /** Each path of `ignore_changes`. An empty one stands for `all`. */
  ignored: string[][];
  isDownloaded?: boolean;
}

export interface CodeMap {
  /** By address without keys. */
  resources: Record<string, CodedResource>;
  /** The web address of the root module's folder. */
  repository?: string;
}

export const stepName = ({ name, key }: Step): string => (key === undefined ? name : `${name}[${key}]`);
export const positionInWords = ({ file, line }: Position): string => `${file}:${line}`;

const own = <Value>(record: Record<string, Value> | undefined, name: string): Value | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

export const codeOf = (code: CodeMap | undefined, address: string): CodedResource | undefined =>
  own(code?.resources, withoutKeys(address));

/** What sets the attribute, or else the nearest thing around it. */
export function settingIn(around: CodedSetting, [step, ...rest]: Step[]): CodedSetting {
  if (!step || !around.inner) return around;
  const exact = own(around.inner, stepName(step));
  if (exact) {
    const found = settingIn(exact, rest);
    return around.isSet === "maybe" && found.isSet === "yes" ? { ...found, isSet: "maybe" } : found;
  }
  const unkeyed = own(around.inner, step.name);
  return unkeyed ? settingIn(unkeyed, rest) : { at: around.at, usedAt: around.usedAt, isSet: "no" };
}

/** A finding's `attributeKey` as steps. Findings name every disk `block_device`, however the code files it. */
export function stepsOfKey(attributeKey: string): Step[] {
  return [...attributeKey.matchAll(/(\w+)(?:\[(.*?)\](?=\.\w|$))?/gs)].map(([, name = "", key]) => {
    if (name !== "block_device") return { name, key };
    return key === "root" ? { name: "root_block_device" } : { name: "ebs_block_device", key };
  });
}

export function linkTo({ repository }: CodeMap, { file, line }: Position): string | undefined {
  if (!repository || file.includes(".terraform/")) return undefined;
  const path = file.split("/").map(encodeURIComponent).join("/");
  return new URL(`./${path}#L${line}`, repository.replace(/\/?$/, "/")).href;
}

/** It ends up in a link, and in reports. */
export function isRepositoryAddress(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return (
    url !== undefined && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search && !url.hash
  );
}

/** One instance of a launch configuration, as AWS has it. */
export interface Convertible {
  address: string;
  aws: Attributes;
  rootDevice?: string;
  /** The addresses of the groups that launch from it. */
  groups: string[];
  isSensitive(value: Json): boolean;
}
