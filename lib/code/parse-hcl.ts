import { createRequire } from "node:module";
import { Language, type Node, Parser } from "web-tree-sitter";
import { refuseDeep } from "@/lib/base/limits";
import type { Json } from "@/lib/base/values";
import type { Attribute, Body, Expression, SourceFile } from "./syntax";
import { collection, notParsed, sourceOf } from "./syntax";

let parser: Parser | undefined;

/** Must end before anything is parsed. The build puts both WebAssembly files into dist/. */
export async function startParser(): Promise<void> {
  if (parser) return;
  const { resolve } = createRequire(import.meta.url);
  await Parser.init({ locateFile: () => resolve("#wasm/tree-sitter") });
  parser = new Parser().setLanguage(await Language.load(resolve("#wasm/hcl")));
}

const partsOf = (node: Node | undefined): Node[] => node?.namedChildren.filter(({ type }) => type !== "comment") ?? [];

const placeOfNode = (file: SourceFile, node: Node): Omit<Attribute, "name" | "value"> => ({
  file,
  line: node.startPosition.row + 1,
  start: node.startIndex,
  end: node.endIndex,
});

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const unquoted = (text: string): string =>
  text
    .slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))|([$%])\4\{/g, (_all, short, long, letter, sign) => {
      if (sign) return `${sign}{`;
      return letter
        ? (ESCAPES[letter] ?? letter)
        : String.fromCodePoint(Math.min(Number.parseInt(short ?? long, 16), 0x10ffff));
    });

function scalarOf({ type, text }: Node): Json {
  if (type === "string_lit") return unquoted(text);
  if (type === "numeric_lit") return Number(text);
  return type === "null_lit" ? null : text === "true";
}

/** Nothing once a step is computed. */
function traversalOf(file: SourceFile, [head, ...rest]: Node[], depth: number): string[] | undefined {
  const steps = rest.map((step) => {
    const [inner] = partsOf(step);
    if (step.type === "get_attr") return inner?.text;
    if (inner?.type === "legacy_index") return inner.text.slice(1);
    const [index] = inner?.type === "new_index" ? partsOf(inner) : [];
    const literal = index && expressionOf(file, index, depth + 1).literal;
    return literal && String(literal.value);
  });
  return head && steps.every((step) => step !== undefined) ? [head.text, ...steps] : undefined;
}

const usesIn = (node: Node): string[] =>
  node
    .descendantsOfType("variable_expr")
    .flatMap(({ text, nextNamedSibling: next }) => (/^(var|local)$/.test(text) && next ? `${text}${next.text}` : []));

function entryOf(file: SourceFile, element: Node, depth: number): Attribute | undefined {
  const [key, value] = partsOf(element).map((part) => expressionOf(file, part, depth + 1));
  const isBare = key?.traversal?.length === 1 && !sourceOf(key).startsWith("(");
  const name = isBare ? key.traversal?.[0] : key?.literal && String(key.literal.value);
  return name === undefined || !value ? undefined : { ...placeOfNode(file, element), name, value };
}

function expressionOf(file: SourceFile, node: Node, depth: number): Expression {
  refuseDeep(depth);
  const place = placeOfNode(file, node);
  const parts = partsOf(node);
  const [first] = parts;
  const [inner] = parts.length === 1 ? partsOf(first) : [];
  const members = (type: string): Node[] => partsOf(inner).filter((each) => each.type === type);

  if (first?.type === "literal_value" && inner) return { ...place, literal: { value: scalarOf(inner) }, uses: [] };
  if (/^-\d+$/.test(node.text)) return { ...place, literal: { value: Number(node.text) }, uses: [] };
  if (first?.type === "variable_expr")
    return { ...place, traversal: traversalOf(file, parts, depth), uses: usesIn(node) };
  if (inner?.type === "tuple")
    return collection(place, { items: members("expression").map((item) => expressionOf(file, item, depth + 1)) });
  if (inner?.type === "object") {
    const entries = members("object_elem").map((element) => entryOf(file, element, depth));
    if (entries.every((entry) => entry !== undefined)) return collection(place, { entries });
  }
  // Before Terraform 0.12 a reference had to be written "${var.name}".
  const [interpolation] =
    inner?.type === "quoted_template" && partsOf(inner).length === 3 ? members("template_interpolation") : [];
  const wrapped = partsOf(interpolation).find(({ type }) => type === "expression");
  return { ...place, traversal: wrapped && expressionOf(file, wrapped, depth + 1).traversal, uses: usesIn(node) };
}

function bodyOf(file: SourceFile, around: Node, depth: number): Body {
  refuseDeep(depth);
  const body: Body = { attributes: [], blocks: [] };
  for (const node of partsOf(partsOf(around).find(({ type }) => type === "body"))) {
    const [name, ...rest] = partsOf(node);
    if (!name) continue;
    if (node.type === "attribute" && rest[0])
      body.attributes.push({ ...placeOfNode(file, node), name: name.text, value: expressionOf(file, rest[0], depth) });
    if (node.type !== "block") continue;
    const labels = rest
      .filter(({ type }) => type === "string_lit" || type === "identifier")
      .map(({ type, text }) => (type === "identifier" ? text : unquoted(text)));
    body.blocks.push({ ...placeOfNode(file, node), type: name.text, labels, ...bodyOf(file, node, depth + 1) });
  }
  return body;
}

function firstErrorIn(root: Node): Node {
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = node.children.find(({ hasError }) => hasError)) node = inner;
  return node;
}

export function parseHcl(file: SourceFile): Body {
  const tree = parser?.parse(file.text);
  if (!tree) throw new Error("The parser of Terraform code was not started.");
  try {
    if (tree.rootNode.hasError) throw notParsed(firstErrorIn(tree.rootNode).startPosition.row + 1);
    return bodyOf(file, tree.rootNode, 0);
  } finally {
    tree.delete();
  }
}
