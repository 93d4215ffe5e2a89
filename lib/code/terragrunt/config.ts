// One Terragrunt file worked out, with the files that it includes merged in.

import { dirname, join, resolve } from "node:path";
import { LIMITS, refuseMany } from "@/lib/base/limits";
import { relativePath } from "@/lib/base/paths";
import type { Scope } from "../evaluate/expressions";
import { constantOf, evaluate, pick } from "../evaluate/expressions";
import { FUNCTIONS } from "../evaluate/functions";
import type { Value } from "../evaluate/values";
import { list, map, scalar, textIn, unknown } from "../evaluate/values";
import type { CodeFiles } from "../files";
import type { Attribute, Block, Body, Expression, SourceFile } from "../syntax";
import { attributeIn, blocksIn, sourceOf } from "../syntax";
import type { Context } from "./functions";
import { callIn } from "./functions";

export interface Config {
  locals: Value;
  inputs: Value;
  /** Its other blocks and attributes, as `remote_state`, `terraform.source` or `generate.NAME`. */
  settings: Map<string, Value>;
  /** The text of each file that it generates. `NOT_KNOWN` stands for what could not be worked out. */
  generated: Map<string, string>;
}

export interface UnitConfig extends Config {
  /** Every file that went into it, from the folder of the `CodeFiles`. */
  paths: Set<string>;
  included: Set<string>;
  /** The unit's own file, if that has no `inputs`. */
  lacksInputs?: SourceFile;
  /** Why a part of it is missing. */
  problem?: string;
}

export const NOT_KNOWN = "(not known)";
const MOST_FILES = 200;

export const entryOf = (value: Value | undefined, name: string): Value | undefined =>
  value?.kind === "map" ? value.entries.get(name) : undefined;

const shallow = (parent: Value, child: Value): Value =>
  FUNCTIONS.get("merge")?.(parent, child) ?? unknown("merge", [parent, child]);

function deep(parent: Value, child: Value): Value {
  if (parent.kind === "list" && child.kind === "list") return list([...parent.items, ...child.items]);
  if (parent.kind === "unknown" && child.kind !== "scalar") return unknown("deep merge", [parent, child]);
  if (child.kind === "unknown") return unknown("deep merge", [parent, child]);
  const merged = parent.kind === "map" && child.kind === "map" ? shallow(parent, child) : child;
  if (merged === child || merged.kind !== "map") return merged;
  const entries = [...merged.entries].map(([name, member]): [string, Value] => {
    const [above, below] = [entryOf(parent, name), entryOf(child, name)];
    return [name, above && below ? deep(above, below) : member];
  });
  return { ...merged, entries: new Map(entries) };
}

/** Only inputs are merged deeply. Of `remote_state` and each `generate`, the child's takes the place of the parent's. */
const merged = (parent: Config, child: Config, strategy: string | undefined): Config => ({
  locals: child.locals,
  inputs: (strategy?.startsWith("deep") ? deep : shallow)(parent.inputs, child.inputs),
  settings: new Map([...parent.settings, ...child.settings]),
  generated: new Map([...parent.generated, ...child.generated]),
});

const valueOfBody = ({ attributes, blocks }: Body, scope: Scope): Value =>
  map([
    ...attributes.map(({ name, value }): [string, Value] => [name, evaluate(value, scope)]),
    ...blocks.map((block): [string, Value] => [[block.type, ...block.labels].join("."), valueOfBody(block, scope)]),
  ]);

/** The evaluator leaves a heredoc unknown, so its inserts are filled in here. */
function textOfTemplate(written: Expression, scope: Scope): string {
  const { form, file } = written;
  if (form.kind !== "call" || !sourceOf(written).trimStart().startsWith("<<"))
    return textIn(evaluate(written, scope)) ?? NOT_KNOWN;
  if (sourceOf(written).includes("%{")) return NOT_KNOWN;
  let [text, from] = ["", written.start];
  for (const insert of form.args) {
    text += file.text.slice(from, file.text.lastIndexOf("${", insert.start));
    text += textIn(evaluate(insert, scope)) ?? NOT_KNOWN;
    from = file.text.indexOf("}", insert.end) + 1;
  }
  const lines = (text + file.text.slice(from, written.end)).trim().split("\n");
  return `${lines.slice(1, -1).join("\n")}\n`;
}

const localsIn = (body: Body): Attribute[] => blocksIn(body, "locals").flatMap(({ attributes }) => attributes);

function configIn(body: Body, scope: Scope): Config {
  const others = {
    attributes: body.attributes.filter(({ name }) => name !== "inputs"),
    blocks: body.blocks.filter(({ type }) => !["locals", "include"].includes(type)),
  };
  const whole = valueOfBody(others, scope);
  const settings = new Map(whole.kind === "map" ? whole.entries : []);
  // The parts of the terraform block are inherited one by one.
  const terraform = settings.get("terraform");
  settings.delete("terraform");
  for (const [name, part] of terraform?.kind === "map" ? terraform.entries : [])
    settings.set(`terraform.${name}`, part);

  const inputs = attributeIn(body, "inputs");
  const generated = blocksIn(body, "generate").flatMap((block): [string, string][] => {
    const contents = attributeIn(block, "contents");
    return contents ? [[block.labels.join(), textOfTemplate(contents.value, scope)]] : [];
  });
  return {
    // Other files get them as a plain map, which they can merge.
    locals: map(localsIn(body).map(({ name }) => [name, pick(scope.named("local"), scalar(name))])),
    inputs: inputs ? evaluate(inputs.value, scope) : map([]),
    settings,
    generated: new Map(generated),
  };
}

/** What `read_terragrunt_config` and an exposed include give. */
const exposed = ({ locals, inputs, settings }: Config): Value => {
  const source = settings.get("terraform.source");
  const terraform = map(source ? [["source", source]] : []);
  return map([...settings, ["locals", locals], ["inputs", inputs], ["terraform", terraform]]);
};

function scopeOf(body: Body, context: Context, include: Value, onStep: () => void): Scope {
  const written = new Map(localsIn(body).map((each) => [each.name, each]));
  const results = new Map<string, Value>();
  function local(name: string): Value {
    const entry = written.get(name);
    if (!entry) return { kind: "failed" };
    if (!results.has(name)) {
      results.set(name, unknown(`circle ${name}`));
      results.set(name, { ...evaluate(entry.value, scope), entry });
    }
    return results.get(name) as Value;
  }
  const locals: Value = { kind: "unknown", name: "local", part: local, operands: () => [...written.keys()].map(local) };
  const scope: Scope = {
    named: (name) => (name === "local" ? locals : name === "include" ? include : unknown(name)),
    call: (name, args) => callIn(context, name, args),
    onStep,
  };
  return scope;
}

/** `path` is that of a unit's terragrunt.hcl. */
export function readUnitConfig(files: CodeFiles, path: string): UnitConfig {
  const unit = dirname(join(files.root, path));
  const [paths, included] = [new Set<string>(), new Set<string>()];
  const others = new Map<string, Value>();
  let [steps, problem]: [number, string | undefined] = [0, undefined];
  const onStep = (): void => refuseMany(++steps, LIMITS.codeSteps, "expressions to work out");

  function bodyAt(whole: string): Body | undefined {
    const own = files.realPathOf(relativePath(files.root, whole));
    paths.add(own);
    refuseMany(paths.size, MOST_FILES, "Terragrunt files for one unit");
    return files.read(own)?.body;
  }

  function readConfig(whole: string): Value {
    if (!others.has(whole)) {
      others.set(whole, unknown(`circle ${whole}`));
      const body = bodyAt(whole);
      others.set(whole, body ? exposed(withIncludes(body, dirname(whole))) : unknown(whole));
    }
    return others.get(whole) as Value;
  }

  function readVariables(whole: string): Value {
    const attributes = bodyAt(whole)?.attributes;
    return attributes ? map(attributes.map(({ name, value }) => [name, constantOf(value)])) : unknown(whole);
  }

  const evaluated = (body: Body, context: Context, include: Value): Config =>
    configIn(body, scopeOf(body, context, include, onStep));

  function withIncludes(body: Body, folder: string): Config {
    const base = { unit, folder, here: folder, readConfig, readVariables };
    const early = scopeOf(body, { ...base, includeFolder: () => folder }, unknown("include"), onStep);
    const settingOf = (block: Block, name: string): string | undefined => {
      const written = attributeIn(block, name);
      return written && textIn(evaluate(written.value, early));
    };
    const parents = blocksIn(body, "include").flatMap((block) => {
      const given = settingOf(block, "path");
      const whole = resolve(folder, given ?? "");
      const parent = given === undefined ? undefined : bodyAt(whole);
      if (!parent) {
        problem ??= `The file that ${block.file.path}:${block.line} includes was not found, or does not parse.`;
        return [];
      }
      included.add(files.realPathOf(relativePath(files.root, whole)));
      const here = dirname(whole);
      const config = evaluated(parent, { ...base, here, includeFolder: () => here }, unknown("include"));
      return { name: block.labels[0], here, config, strategy: settingOf(block, "merge_strategy") };
    });

    const [only, second] = parents;
    const includeFolder = (name?: string): string | undefined =>
      second ? parents.find((each) => each.name === name)?.here : (only?.here ?? folder);
    const include =
      only && only.name === undefined
        ? exposed(only.config)
        : map(parents.map(({ name = "", config }) => [name, exposed(config)]));
    return parents
      .filter(({ strategy }) => strategy !== "no_merge")
      .reduceRight(
        (child, { config, strategy }) => merged(config, child, strategy),
        evaluated(body, { ...base, includeFolder }, include),
      );
  }

  const body = bodyAt(join(files.root, path));
  if (!body) problem = `${path} does not parse.`;
  const lacksInputs = attributeIn(body, "inputs") ? undefined : files.read(path)?.file;
  return { ...withIncludes(body ?? { attributes: [], blocks: [] }, unit), paths, included, problem, lacksInputs };
}
