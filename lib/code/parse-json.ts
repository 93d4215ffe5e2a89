import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { parseJson } from "@/lib/base/text";
import type { Attribute, Block, Body, Expression, SourceFile } from "./syntax";
import { collection, notParsed } from "./syntax";

/** How many labels each kind of top-level block has. */
const LABELS = new Map([
  ["resource", 2],
  ["data", 2],
  ["module", 1],
  ["variable", 1],
  ["output", 1],
  ["locals", 0],
]);

const lineStarts = new WeakMap<SourceFile, number[]>();

function lineAt(file: SourceFile, offset: number): number {
  const starts = lineStarts.get(file) ?? [...file.text.matchAll(/\n/g)].map(({ index }) => index);
  lineStarts.set(file, starts);
  let [low, high] = [0, starts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low + 1;
}

/** A string in JSON code is a template. */
function inString(text: string): Pick<Expression, "literal" | "traversal" | "uses"> {
  if (!/(?<![$%])[$%]\{/.test(text)) return { literal: { value: text.replace(/([$%])\1\{/g, "$1{") }, uses: [] };
  return {
    traversal: /^\$\{([\w.-]+)\}$/.exec(text)?.[1]?.split("."),
    uses: text.match(/\b(var|local)\.[\w-]+/g) ?? [],
  };
}

function expressionOf(file: SourceFile, node: Node): Expression {
  const placeOfNode = ({ offset, length }: Node): Omit<Attribute, "name" | "value"> => ({
    file,
    line: lineAt(file, offset),
    start: offset,
    end: offset + length,
  });
  const children = node.children ?? [];
  if (node.type === "array")
    return collection(placeOfNode(node), { items: children.map((each) => expressionOf(file, each)) });
  if (node.type === "string") return { ...placeOfNode(node), ...inString(node.value) };
  if (node.type !== "object") return { ...placeOfNode(node), literal: { value: node.value }, uses: [] };
  const entries = children.flatMap((property): Attribute[] => {
    const [key, value] = property.children ?? [];
    // "//" is how JSON code writes a comment.
    return value && key?.value !== "//"
      ? [{ ...placeOfNode(property), name: key?.value, value: expressionOf(file, value) }]
      : [];
  });
  return collection(placeOfNode(node), { entries });
}

/** At each level, a list of objects means the same as one object with all their entries. */
function blocksAt(type: string, labels: string[], value: Expression): Block[] {
  if (value.items) return value.items.flatMap((item) => blocksAt(type, labels, item));
  const entries = value.entries ?? [];
  if (labels.length === LABELS.get(type)) return [{ ...value, type, labels, attributes: entries, blocks: [] }];
  return entries.flatMap((entry) => blocksAt(type, [...labels, entry.name], entry.value));
}

/** JSON does not tell nested blocks from attributes, so below the top level all are attributes. */
export function parseJsonCode(file: SourceFile): Body {
  // Its limits on size and depth, before a parser that has none.
  parseJson(file.text);
  const errors: ParseError[] = [];
  const root = parseTree(file.text, errors, { disallowComments: true });
  if (!root || errors.length > 0) throw notParsed(lineAt(file, errors[0]?.offset ?? 0));
  const attributes = expressionOf(file, root).entries ?? [];
  return {
    attributes,
    blocks: attributes.flatMap(({ name, value }) => (LABELS.has(name) ? blocksAt(name, [], value) : [])),
  };
}
