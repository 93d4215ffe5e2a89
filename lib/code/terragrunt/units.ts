// A Terragrunt unit as an environment: the module that it runs, and the values that it gives.

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { isAbsolute, join, posix, resolve } from "node:path";
import { relativePath } from "@/lib/base/paths";
import type { Environment } from "../environments/environment";
import { INPUTS_THEMSELVES } from "../environments/environment";
import type { Value } from "../evaluate/values";
import { memberOf, membersOf, textIn } from "../evaluate/values";
import type { CodeFiles } from "../files";
import { TERRAGRUNT_CACHE } from "../files";
import { codeFilesIn, OVERRIDE_FILE, VARIABLE_FILES } from "../modules";
import type { UnitConfig } from "./config";
import { entryOf, NOT_KNOWN, readUnitConfig } from "./config";

export const UNIT_FILE = "terragrunt.hcl";

export interface Unit {
  folder: string;
  config: UnitConfig;
  /** Its root is the unit's own folder where the module's code is not at hand. */
  environment: Environment;
  /** Why its code cannot be edited. */
  whyNotEditable?: string;
  isSourceUnknown: boolean;
}

/** Terragrunt notes which version it downloaded, as a digest of the source's query. Another is not this unit's code. */
function downloadOf(files: CodeFiles, folder: string, source: string): string | undefined {
  const [address = "", query = ""] = source.split("?");
  const inner = address.replace(/^.*?:\/\/\/?/, "").split("//")[1] ?? "";
  const sorted = new URLSearchParams(query);
  sorted.sort();
  const version = hash("sha1", String(sorted), "base64url");
  const below = (parent: string): string[] => files.namesIn(parent).map((name) => posix.join(parent, name));
  const [copy, second] = below(posix.join(folder, TERRAGRUNT_CACHE))
    .flatMap(below)
    .filter((each) => files.namesIn(each).includes(".terragrunt-source-version"))
    .filter((each) => readFileSync(join(files.root, each, ".terragrunt-source-version"), "utf8").trim() === version);
  return copy && !second ? posix.join(copy, inner) : undefined;
}

function moduleOf(files: CodeFiles, folder: string, source: string): string | undefined {
  if (!source.startsWith(".") && !isAbsolute(source)) return downloadOf(files, folder, source);
  return files.realPathOf(relativePath(files.root, resolve(files.root, folder, source)));
}

type Arguments = Pick<Environment, "varFiles" | "vars" | "shell"> & { isWhole: boolean };

/** What `extra_arguments` passes to Terraform. The unit's own automatic files are copied beside the module. */
function argumentsOf(files: CodeFiles, folder: string, { settings }: UnitConfig, isCopied: boolean): Arguments {
  const automatic = VARIABLE_FILES.flatMap((pattern) => files.namesIn(folder).filter((name) => pattern.test(name)));
  const given = isCopied ? automatic : [];
  const vars: Record<string, string> = {};
  const shell: Record<string, string> = {};
  let isWhole = true;
  function textsIn(value: Value | undefined): string[] {
    const texts = value ? membersOf(value).map(textIn) : [];
    if (value && (value.kind !== "list" || texts.includes(undefined))) isWhole = false;
    return texts.filter((text) => text !== undefined);
  }
  const pathOf = (name: string): string => relativePath(files.root, resolve(files.root, folder, name));

  for (const [name, extra] of settings) {
    const commands = entryOf(extra, "commands");
    const isForOthers =
      commands?.kind === "list" && !commands.items.some((each) => /^(plan|apply|)$/.test(textIn(each) ?? ""));
    if (!name.startsWith("terraform.extra_arguments") || isForOthers) continue;
    const words = textsIn(entryOf(extra, "arguments")).flatMap(
      (word) => /^(--?var(?:-file)?)=(.*)$/s.exec(word)?.slice(1) ?? word,
    );
    for (const [at, word] of words.entries()) {
      const next = words[at + 1] ?? "";
      if (/^--?var-file$/.test(word)) given.push(next);
      if (/^--?var$/.test(word)) vars[next.split("=")[0] ?? ""] = next.slice(next.indexOf("=") + 1);
    }
    given.push(...textsIn(entryOf(extra, "required_var_files")));
    given.push(...textsIn(entryOf(extra, "optional_var_files")).filter((path) => files.has(pathOf(path))));
    const variables = entryOf(extra, "env_vars");
    for (const [key, value] of variables?.kind === "map" ? variables.entries : [])
      if (key.startsWith("TF_VAR_")) shell[key.slice("TF_VAR_".length)] = textIn(value) ?? "";
  }
  const varFiles = given.map(pathOf).filter((path) => files.read(path));
  return { varFiles, vars, shell, isWhole: isWhole && varFiles.length === given.length };
}

function inputsIn({ inputs, lacksInputs }: UnitConfig): Map<string, Value> {
  if (inputs.kind !== "map") return new Map();
  const given = [...inputs.entries].map(([name, value]): [string, Value] => [name, memberOf(inputs, value)]);
  // A new input belongs in the unit's own map, which is the first of a merge's homes.
  const openings = lacksInputs && [{ in: lacksInputs, name: "inputs" }];
  return new Map([...given, [INPUTS_THEMSELVES, { ...inputs, at: inputs.homes[0], openings }]]);
}

/** Generated code can read variables too, and so can any module whose code is not at hand. */
function settingsIn(config: UnitConfig, isCodeWhole: boolean): Map<string, Value> {
  const generated = [...config.generated.values()].join("\n");
  const read = [...inputsIn(config)].filter(
    ([name]) => name && new RegExp(`\\bvar\\.${name.replace(/\W/g, ".")}\\b`).test(generated),
  );
  const isOpaque = !isCodeWhole || config.inputs.kind !== "map";
  return new Map([...config.settings, ...(isOpaque ? [["inputs", config.inputs] as const] : read)]);
}

/** The files that it generates, with the text of each. */
const generatedBy = ({ settings, generated }: UnitConfig): { name: string; text: string }[] =>
  [...generated].map(([label, text]) => ({
    name: textIn(entryOf(settings.get(`generate.${label}`), "path")) ?? "",
    text,
  }));

/** Overrides of providers and versions are common, and decide no value. */
const overridesValues = ({ name, text }: { name: string; text: string }): boolean =>
  OVERRIDE_FILE.test(name) && (text === NOT_KNOWN || /^[\s{]*"?(resource|module|variable|locals)\b/m.test(text));

export function unitIn(files: CodeFiles, folder: string): Unit {
  const path = posix.join(folder, UNIT_FILE);
  const config = readUnitConfig(files, path);
  const written = config.settings.get("terraform.source");
  const source = textIn(written);
  const module = source === undefined ? folder : moduleOf(files, folder, source);
  const isSourceUnknown = written !== undefined && source === undefined;
  const hasCode = module !== undefined && !isSourceUnknown && codeFilesIn(files, module).length > 0;
  const root = hasCode ? module : folder;
  const { isWhole, ...given } = argumentsOf(files, folder, config, root !== folder);

  const lacking = hasCode
    ? root !== folder && codeFilesIn(files, folder).length > 0 && `${folder} adds code of its own to its module.`
    : `The module of ${path} is not at hand. If it is downloaded, run terragrunt init there.`;
  const override = generatedBy(config).find(overridesValues);
  const values = generatedBy(config).find(({ name }) => VARIABLE_FILES.some((pattern) => pattern.test(name)));
  const whyNotEditable =
    config.problem ?? (lacking || (override && `${path} generates ${override.name}, which overrides its module.`));
  const environment: Environment = {
    ...given,
    name: `the unit ${folder}`,
    folder,
    root,
    workspace: "default",
    inputs: (now) => inputsIn(readUnitConfig(now, path)),
    settings: (now) => settingsIn(readUnitConfig(now, path), !whyNotEditable),
    whyValuesUnknown:
      isWhole && config.inputs.kind === "map"
        ? values && `${path} generates ${values.name}, which wins over its inputs.`
        : `The inputs or arguments of ${path} could not be worked out.`,
  };
  return { folder, config, environment, whyNotEditable, isSourceUnknown };
}

/** A terragrunt.hcl that others include is no unit. */
export function unitsAmong(files: CodeFiles, folders: string[]): Unit[] {
  const all = folders.filter((folder) => files.namesIn(folder).includes(UNIT_FILE)).map((each) => unitIn(files, each));
  const included = new Set(all.flatMap(({ config }) => [...config.included]));
  return all.filter(({ folder }) => !included.has(posix.join(folder, UNIT_FILE)));
}
