// The values of a root module's variables, from the places where Terraform looks for them.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { pick } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { relativePath, slashed } from "@/lib/base/paths";
import { decodeText } from "@/lib/base/text";
import type { Code } from "@/lib/code";
import type { Environment } from "@/lib/code/environments/environment";
import { environmentOf } from "@/lib/code/environments/given";
import { UNIT_FILE, unitIn } from "@/lib/code/terragrunt/units";
import type { Workspace } from "@/lib/model/terraform/inputs";

export interface ValueOptions {
  varFile?: string[];
  var?: string[];
  workspace?: string;
}

function varFileIn({ files }: Code, given: string): string {
  const path = [resolve(given), resolve(files.root, given)].find((each) => existsSync(each));
  if (!path) throw new InputError(`${given}: there is no such file.`);
  return relativePath(files.root, realpathSync(path));
}

function varIn({ modules }: Code, text: string): [string, string] {
  const [, name, value = ""] = /^([\w-]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InputError("Write each --var as NAME=VALUE.");
  if (!modules.get("")?.variables.has(name)) throw new InputError(`The root module has no variable ${name}.`);
  return [name, value];
}

/** Where the state lies says more than what the folder last had selected. */
function workspaceOf({ files }: Code, statePath: string): string | undefined {
  const path = slashed(statePath);
  const named = /(?:terraform\.tfstate\.d|env:)\/([^/]+)\//.exec(path)?.[1];
  if (named) return named;
  const own = join(files.root, "terraform.tfstate");
  if (existsSync(own) && existsSync(statePath) && realpathSync(statePath) === realpathSync(own)) return "default";
  if (process.env.TF_WORKSPACE) return process.env.TF_WORKSPACE;
  const selected = join(files.root, ".terraform", "environment");
  return existsSync(selected) ? decodeText(readFileSync(selected)).trim() : undefined;
}

export const variablesInShell = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = ""]) =>
      name.startsWith("TF_VAR_") ? [[name.slice("TF_VAR_".length), value]] : [],
    ),
  );

export function environmentFrom(code: Code, options: ValueOptions, statePath = "", workspace?: Workspace): Environment {
  const unit = code.files.has(UNIT_FILE) ? unitIn(code.files, ".").environment : undefined;
  const wrapper = unit?.root === "." ? unit : undefined;
  const vars = Object.fromEntries(options.var?.map((text) => varIn(code, text)) ?? []);
  return environmentOf(code, {
    ...(wrapper && pick(wrapper, "inputs", "settings", "whyValuesUnknown")),
    workspace: options.workspace ?? workspaceOf(code, statePath),
    shell: { ...variablesInShell(), ...wrapper?.shell },
    varFiles: [...(wrapper?.varFiles ?? []), ...(options.varFile ?? []).map((path) => varFileIn(code, path))],
    vars: { ...wrapper?.vars, ...vars },
    planned: workspace?.variables && Object.fromEntries(workspace.variables),
  });
}
