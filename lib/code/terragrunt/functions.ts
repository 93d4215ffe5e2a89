// Terragrunt's own functions, and those of Terraform that its files use on paths and data. None runs a program.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parse as parseYaml } from "yaml";
import { LIMITS } from "@/lib/base/limits";
import { relativePath, slashed } from "@/lib/base/paths";
import { decodeText, parseJson } from "@/lib/base/text";
import type { Json } from "@/lib/base/values";
import { repositoryAround } from "../environments/repository";
import type { Value } from "../evaluate/values";
import { failed, fromJson, scalar, textIn } from "../evaluate/values";

/** Paths are absolute, as Terragrunt gives them. */
export interface Context {
  /** The unit that is being run. */
  unit: string;
  /** The unit, also in a file that it includes. A file that is only read has its own. */
  folder: string;
  /** The folder of the file in which the call stands. */
  here: string;
  /** The folder of the included file that a call means. */
  includeFolder(name?: string): string | undefined;
  readConfig(path: string): Value;
  readVariables(path: string): Value;
}

function inParents(folder: string, name: string): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  return existsSync(join(parent, name)) ? join(parent, name) : inParents(parent, name);
}

function textOfFile(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= LIMITS.codeFileBytes ? decodeText(readFileSync(path)) : undefined;
}

function decoded(text: string, parse: (text: string) => unknown): Value | undefined {
  try {
    // Through JSON, so that YAML's aliases are held to the limits of any other input.
    let size = 0;
    const json = JSON.stringify(parse(text) ?? null, (_key, part) => (++size > LIMITS.resources ? undefined : part));
    const why = "It is read from a JSON or YAML file, which is yours to change.";
    return size > LIMITS.resources ? undefined : { ...fromJson(parseJson(json) as Json), why };
  } catch {
    return undefined;
  }
}

/** A text or a flag, where the function gives one. */
function plainResult(name: string, args: string[], context: Context): string | boolean | undefined {
  const { unit, folder, here } = context;
  const [first = "", second = "", third = ""] = args;
  const fromInclude = (use: (parent: string) => string): string | undefined => {
    const parent = context.includeFolder(args[0]);
    return parent && use(parent);
  };
  const fromRepository = (use: (top: string) => string): string | undefined => {
    const top = repositoryAround(folder);
    return top && use(top);
  };
  switch (name) {
    case "path_relative_to_include":
      return fromInclude((parent) => relativePath(parent, folder));
    case "path_relative_from_include":
      return fromInclude((parent) => relativePath(folder, parent));
    case "get_parent_terragrunt_dir":
      return fromInclude(slashed);
    case "get_terragrunt_dir":
      return slashed(folder);
    case "get_original_terragrunt_dir":
      return slashed(unit);
    case "get_repo_root":
      return fromRepository(slashed);
    case "get_path_from_repo_root":
      return fromRepository((top) => relativePath(top, folder));
    case "get_path_to_repo_root":
      return fromRepository((top) => relativePath(folder, top));
    // How get_repo_root was written before it existed.
    case "run_cmd":
      return /^(--terragrunt-\S+ )*git rev-parse --show-toplevel$/.test(args.join(" "))
        ? fromRepository(slashed)
        : undefined;
    case "basename":
      return basename(first);
    case "dirname":
      return slashed(dirname(first));
    case "abspath":
      return slashed(resolve(folder, first));
    case "file":
      return textOfFile(resolve(here, first));
    case "fileexists":
      return existsSync(resolve(here, first));
    case "replace":
      // Between slashes, it is a regular expression in Go's syntax.
      return /^\/.*\/$/.test(second) ? undefined : first.replaceAll(second, () => third);
    case "trimspace":
      return first.trim();
    case "trimprefix":
      return first.startsWith(second) ? first.slice(second.length) : first;
    case "trimsuffix":
      return first.endsWith(second) ? first.slice(0, first.length - second.length) : first;
    default:
      return undefined;
  }
}

/** Nothing where the result is not known, as of `get_aws_account_id` or `sops_decrypt_file`. */
export function callIn(context: Context, name: string, args: Value[]): Value | undefined {
  const [first, fallback] = [textIn(args[0]), args[1]];
  // read_tfvars_file gives a map here, and no JSON text, so that its lines can be edited.
  if (name === "jsondecode" && args[0]?.kind === "map") return args[0];
  if (args.length > 0 && first === undefined) return undefined;
  if (name === "find_in_parent_folders") {
    const found = inParents(context.folder, first ?? "terragrunt.hcl");
    return found ? scalar(slashed(found), args) : (fallback ?? failed(args));
  }
  if (name === "read_terragrunt_config" || name === "read_tfvars_file") {
    const path = resolve(context.folder, first ?? "");
    if (!existsSync(path)) return fallback ?? failed(args);
    return name === "read_tfvars_file" ? context.readVariables(path) : context.readConfig(path);
  }
  if (name === "get_env") {
    // What goes into a key is sent to S3, and shown in reports.
    if (/SECRET|TOKEN|PASSW|CREDENTIAL|_KEY_ID|PRIVATE/i.test(first ?? "")) return undefined;
    const set = process.env[first ?? ""];
    const value = set === undefined ? fallback : scalar(set);
    // A copy, so that the fallback is not edited: another shell may set the variable.
    return value?.kind === "scalar"
      ? { ...scalar(value.value, [value]), why: `It comes from the shell's ${first}.` }
      : undefined;
  }
  if (name === "jsondecode") return decoded(first ?? "", parseJson);
  if (name === "yamldecode") return decoded(first ?? "", (text) => parseYaml(text, { merge: true, logLevel: "error" }));

  const texts = args.map(textIn);
  const result = texts.every((text) => text !== undefined) ? plainResult(name, texts, context) : undefined;
  return result === undefined ? undefined : scalar(result, args);
}
