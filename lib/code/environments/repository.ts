// The folders of code in the repository around a root module.

import { existsSync, readdirSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { unique } from "@/lib/base/collections";
import { LIMITS, refuseMany } from "@/lib/base/limits";
import { relativePath } from "@/lib/base/paths";
import { textOf } from "@/lib/base/values";
import type { CodeFiles } from "../files";
import { codeFilesIn } from "../modules";
import type { Block } from "../syntax";
import { attributeIn, blocksIn } from "../syntax";

/** The nearest folder, from this one upwards, that git keeps. */
export function repositoryAround(directory: string): string | undefined {
  if (existsSync(join(directory, ".git"))) return directory;
  return dirname(directory) === directory ? undefined : repositoryAround(dirname(directory));
}

/** The folders of the repository, and all as far up as the code reaches, which is what there is to go by without git. */
export function foldersAround(files: CodeFiles): string[] {
  const repository = relativePath(files.root, repositoryAround(files.root) ?? files.root);
  const climbs = files.paths().map((path) => /^(\.\.\/)*/.exec(path)?.[0].slice(0, -1) || ".");
  const highest = climbs.reduce((a, b) => (b.length > a.length ? b : a), ".");
  return unique(unique([repository, highest]).flatMap((top) => foldersUnder(files, top)));
}

/** `top` and the folders under it, less hidden ones and links. */
export function foldersUnder(files: CodeFiles, top: string): string[] {
  const folders = [top];
  // An array's iterator also visits what is added on the way.
  for (const folder of folders) {
    if (files.namesIn(folder).length === 0) continue;
    for (const entry of readdirSync(join(files.root, folder), { withFileTypes: true }))
      if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(posix.join(folder, entry.name));
    refuseMany(folders.length, LIMITS.folders, "folders");
  }
  return folders.map((folder) => files.realPathOf(folder));
}

export const blocksInFolder = (files: CodeFiles, folder: string): Block[] =>
  codeFilesIn(files, folder).flatMap((name) => files.read(posix.join(folder, name))?.body.blocks ?? []);

const keepsState = (files: CodeFiles, folder: string): boolean =>
  files.namesIn(folder).some((name) => name.startsWith("terraform.tfstate")) ||
  blocksInFolder(files, folder).some(
    (block) => [...blocksIn(block, "backend"), ...blocksIn(block, "cloud")].length > 0,
  );

/** Of these folders, those with code that no other calls as a module, or that keeps a state of its own. */
export function rootModulesAmong(files: CodeFiles, folders: string[]): string[] {
  const withCode = folders.filter((folder) => codeFilesIn(files, folder).length > 0);
  const called = new Set(
    withCode.flatMap((folder) =>
      blocksInFolder(files, folder).flatMap((block) => {
        const source = block.type === "module" ? textOf(attributeIn(block, "source")?.value.literal?.value) : undefined;
        return source?.startsWith(".") ? files.realPathOf(posix.join(folder, source)) : [];
      }),
    ),
  );
  return withCode.filter((folder) => !called.has(folder) || keepsState(files, folder));
}
