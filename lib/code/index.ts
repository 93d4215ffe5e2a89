import { InputError } from "@/lib/base/errors";
import { CodeFiles } from "./files";
import type { Module } from "./modules";
import { codeFilesIn, readModules } from "./modules";
import { startParser } from "./parse-hcl";

export interface Code {
  files: CodeFiles;
  modules: Map<string, Module>;
}

export async function readCode(root: string): Promise<Code> {
  const files = new CodeFiles(root);
  if (codeFilesIn(files, ".").length === 0)
    throw new InputError(`${root} is not a folder with .tf or .tofu files. Give --code the root module's folder.`);
  await startParser();
  return { files, modules: readModules(files) };
}
