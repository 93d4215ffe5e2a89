// Finds the roots under a folder, and reads the states of each. What cannot be found is a gap.

import { existsSync, realpathSync, statSync } from "node:fs";
import { posix } from "node:path";
import pLimit from "p-limit";
import { unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { relativePath } from "@/lib/base/paths";
import { listed } from "@/lib/base/words";
import { isFleetType } from "@/lib/catalog/types";
import type { Environment } from "@/lib/code/environments/environment";
import { foldersAround, foldersUnder, repositoryAround } from "@/lib/code/environments/repository";
import { CodeFiles } from "@/lib/code/files";
import { startParser } from "@/lib/code/parse-hcl";
import { codeMapIn } from "@/lib/code/roots/code-of";
import { isBackendReplaced, isUnusedModule } from "@/lib/code/roots/deployments";
import { REPOSITORY_FILE } from "@/lib/code/roots/listed";
import { foldersPassedOver, statesPassedOver } from "@/lib/code/roots/passed-over";
import type { Root } from "@/lib/code/roots/roots";
import { rootsAmong } from "@/lib/code/roots/roots";
import { codeOf } from "@/lib/model/terraform/code";
import type { Workspace } from "@/lib/model/terraform/inputs";
import type { Unread } from "@/lib/pipeline/combine";
import { unread } from "@/lib/pipeline/combine";
import { progress } from "../read-aws";
import { Backends } from "./backends";
import type { RootStates } from "./root-states";
import { statesOfRoot } from "./root-states";

const ROOTS_AT_ONCE = 8;
const NOT_READ = ["terragrunt.stack.hcl", "terragrunt.hcl.json"];

/** One state, with the code and the values that it is applied with. */
export interface Found {
  root: Root;
  workspace: Workspace;
  environment: Environment;
  /** The root's other environments, with a state or not. */
  twins: Environment[];
}

export interface Discovered {
  /** Of the whole repository, so that every path is from its top. */
  files: CodeFiles;
  found: Found[];
  gaps: Unread[];
  notes: string[];
}

interface Options {
  profile?: string;
  lockTable?: string;
  repository?: string;
}

/** A root names another's local state from its own folder, and that state goes by its path in the repository. */
function joinLocalStates(found: Found[]): void {
  const locations = new Set(found.map(({ workspace }) => workspace.state.location));
  for (const { root, workspace } of found)
    for (const remote of workspace.state.remoteStates) {
      const path = posix.join(root.folder, remote.location ?? "");
      if (locations.has(path)) remote.location = path;
    }
}

/** Gives a note if the code does not seem to be the state's. */
function addCode(files: CodeFiles, { root, workspace: { state }, environment }: Found, repository?: string): string[] {
  const code = codeMapIn(files, root, environment, repository);
  state.code = code;
  const fleet = state.resources.filter(({ type }) => isFleetType(type));
  if (fleet.length === 0 || fleet.some(({ address }) => codeOf(code, address))) return [];
  const why = root.unit?.whyNotEditable ?? "None of its fleet resources is in the code.";
  return [`${state.name} is checked without lines or ignore_changes. ${why}`];
}

/** Of two roots that name one state, the first keeps it. */
function withoutDoubles(results: RootStates[], gaps: Unread[]): Found[] {
  const byLocation = new Map<string | undefined, Found>();
  for (const { root, states, environments } of results)
    for (const { workspace, environment } of states) {
      const { name, location } = workspace.state;
      const first = byLocation.get(location)?.root.folder;
      const twins = environments.filter((each) => each !== environment);
      const reason = `${name} names the same state as ${first}, ${location}. Add one of them to skip in ${REPOSITORY_FILE}.`;
      if (first) gaps.push(unread(`state:${root.folder}`, name, reason));
      else byLocation.set(location, { root, workspace, environment, twins });
    }
  return [...byLocation.values()];
}

const foldersOf = (roots: Root[]): string[] => roots.map(({ folder }) => folder);
const noteOn = (paths: string[], what: string): string[] =>
  paths.length > 0 ? [`${what}: ${listed(paths, 10)}.`] : [];

export async function discover(directory: string, options: Options): Promise<Discovered> {
  if (!existsSync(directory) || !statSync(directory).isDirectory())
    throw new InputError(`${directory} is not a folder. To check one state, give it with --state.`);
  const start = realpathSync(directory);
  const files = new CodeFiles(repositoryAround(start) ?? start);
  const top = relativePath(files.root, start);
  const isBelow = (folder: string): boolean => top === "." || `${folder}/`.startsWith(`${top}/`);

  progress("Looking for root modules…");
  await startParser();
  // What is called as a module shows only in the whole repository. The folder itself may be a hidden one.
  const folders = unique([...foldersAround(files), ...foldersUnder(files, top)]);
  const all = rootsAmong(files, folders).filter(({ folder }) => isBelow(folder));
  const gaps = folders.filter(isBelow).flatMap((folder) => {
    const name = NOT_READ.find((each) => files.namesIn(folder).includes(each));
    const reason = `${posix.join(folder, name ?? "")} is not read. Give its states with --state, and accept this gap.`;
    return name ? unread(`state:${folder}`, folder, reason) : [];
  });
  if (all.length === 0 && gaps.length === 0)
    throw new InputError(`There is no root module or Terragrunt unit in or under ${directory}.`);
  const skipped = all.filter(({ isSkipped }) => isSkipped);
  const unused = all.filter((root) => !root.isSkipped && isUnusedModule(files, root));
  const passedOver = new Set([...skipped, ...unused]);
  const roots = all.filter((root) => !passedOver.has(root));

  const backends = new Backends(files, options);
  let done = 0;
  const results = await pLimit(ROOTS_AT_ONCE).map(roots, async (root) => {
    const result = await statesOfRoot(files, backends, root);
    progress(`Read ${++done} of ${roots.length} roots: ${root.folder}`);
    return result;
  });
  gaps.push(...results.flatMap((result) => result.gaps));
  const found = withoutDoubles(results, gaps);
  joinLocalStates(found);
  const foreign = found.flatMap((each) => addCode(files, each, options.repository));

  const locations = new Set(found.map(({ workspace }) => workspace.state.location));
  const unsearched = foldersPassedOver(files, folders).filter(isBelow);
  const notes = [
    ...noteOn(unsearched, "Hidden or linked folders with code, which are checked only when you name them"),
    ...noteOn(statesPassedOver(files, foldersOf(roots), locations), "State files that no backend names"),
    ...noteOn(foldersOf(skipped), `Skipped, as ${REPOSITORY_FILE} says`),
    ...noteOn(foldersOf(unused), "Taken for modules that nothing here calls"),
    ...noteOn(
      foldersOf(roots.filter(isBackendReplaced)),
      `Checked only in the environments that ${REPOSITORY_FILE} lists`,
    ),
    ...results.flatMap((result) => result.notes),
    ...backends.notes,
    ...files.problems,
    ...foreign,
  ];
  return { files, found, gaps, notes };
}
