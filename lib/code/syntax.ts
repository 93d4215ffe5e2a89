import { InputError } from "@/lib/base/errors";
import type { Json } from "@/lib/base/values";
import { textOf } from "@/lib/base/values";
import type { Position } from "@/lib/model/terraform/code";

// Terraform code as a small tree with offsets, the same for HCL and for JSON.

export interface SourceFile {
  /** Relative to the root module, with forward slashes. */
  path: string;
  text: string;
  isJson: boolean;
  isDownloaded: boolean;
}

interface Located {
  file: SourceFile;
  line: number;
  start: number;
  end: number;
}

export interface Expression extends Located {
  /** Set when it is written out in full. */
  literal?: { value: Json };
  /** Of a plain reference, such as `var.sizes["web"]`. */
  traversal?: string[];
  entries?: Attribute[];
  items?: Expression[];
  /** Each use of a variable or a local in it, as `var.name` or `local.name`. */
  uses: string[];
}

export interface Attribute extends Located {
  name: string;
  value: Expression;
}

export interface Block extends Located {
  type: string;
  labels: string[];
  attributes: Attribute[];
  blocks: Block[];
}

export type Body = Pick<Block, "attributes" | "blocks">;

export const sourceOf = ({ file, start, end }: Located): string => file.text.slice(start, end);
export const positionOf = ({ file, line }: Located): Position => ({ file: file.path, line });

export const attributeIn = (body: Body | undefined, name: string): Attribute | undefined =>
  body?.attributes.findLast((attribute) => attribute.name === name);

export const isDynamic = ({ type }: Block): boolean => type === "dynamic";
/** The type of the blocks that it stands for. */
export const typeOf = (block: Block): string => (isDynamic(block) ? (block.labels[0] ?? "") : block.type);
export const blocksIn = (body: Body | undefined, type: string): Block[] =>
  body?.blocks.filter((block) => typeOf(block) === type) ?? [];

/** The tag name or device that tells a block from its like. */
export function keyOfBlock(body: Body): string | undefined {
  return textOf((attributeIn(body, "key") ?? attributeIn(body, "device_name"))?.value.literal?.value);
}

export function collection(located: Located, parts: Pick<Expression, "entries" | "items">): Expression {
  const members = parts.items ?? parts.entries?.map(({ value }) => value) ?? [];
  const values = members.map(({ literal }) => literal?.value ?? null);
  const value = parts.entries ? Object.fromEntries(parts.entries.map(({ name }, at) => [name, values[at]])) : values;
  return {
    ...located,
    ...parts,
    literal: members.every(({ literal }) => literal) ? { value } : undefined,
    uses: members.flatMap(({ uses }) => uses),
  };
}

export const notParsed = (line: number): InputError => new InputError(`it does not parse, near line ${line}`);
