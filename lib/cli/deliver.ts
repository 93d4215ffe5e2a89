// Hands over changes to the code: as a patch, and with --write in the files too.

import { realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { relativePath } from "@/lib/base/paths";
import { plural } from "@/lib/base/words";
import { repositoryAround } from "@/lib/code/environments/repository";
import type { ChangedFile } from "@/lib/code/files";
import { patchOf } from "@/lib/code/patch/patch";
import { textsInClear } from "@/lib/code/patch/printable";
import type { Workspace } from "@/lib/model/terraform/inputs";
import { say } from "./say";
import { writeWhole } from "./write-whole";

export interface Delivery {
  write?: boolean;
  workspaces: Workspace[];
  /** The new lines repeat expressions of the code. */
  isCopying?: boolean;
  /** What was done, and what was not. It is said only once the files are written. */
  outcomes: string[];
}

const isInside = (folder: string, path: string): boolean =>
  relative(folder, path).split(sep)[0] !== ".." && !isAbsolute(relative(folder, path));

function folderAbove(start: string, paths: string[]): string {
  return paths.every((path) => isInside(start, path)) || dirname(start) === start
    ? start
    : folderAbove(dirname(start), paths);
}

export function deliver(changes: ChangedFile[], { write, workspaces, outcomes, isCopying }: Delivery): void {
  if (write) writeWhole(changes);
  const [here, paths] = [realpathSync("."), changes.map(({ realPath }) => realPath)];
  const first = dirname(paths[0] ?? here);
  const isAllHere = paths.every((path) => isInside(here, path));
  // git takes paths from the top of the repository. Without one, they are from here if they can be.
  const top = folderAbove(repositoryAround(first) ?? (isAllHere ? here : first), paths);
  const inClear = textsInClear(workspaces);
  for (const change of changes)
    process.stdout.write(patchOf(relativePath(top, change.realPath), change, inClear, isCopying));

  for (const outcome of outcomes) say(outcome);
  if (changes.length === 0) say("There is nothing to change in the code.");
  else if (write) say(`Changed ${plural(changes.length, "file")}. Read terraform plan before you apply.`);
  else say(`This changes ${plural(changes.length, "file")}. Add --write to do it.`);
  if (!write && !(isAllHere && isInside(top, here)) && changes.length > 0)
    say(
      `git apply silently skips files outside the folder where it runs. Use: git -C ${relative(here, top) || "."} apply`,
    );
}
