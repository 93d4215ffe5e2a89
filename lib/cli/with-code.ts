import { isAbsolute } from "node:path";
import { InputError } from "@/lib/base/errors";
import { relativePath } from "@/lib/base/paths";
import { isFleetType } from "@/lib/catalog/types";
import type { Code } from "@/lib/code";
import { codeOf, isRepositoryAddress } from "@/lib/model/terraform/code";
import type { Workspace } from "@/lib/model/terraform/inputs";

export interface CodeOptions {
  code?: string;
  repository?: string;
}

/** The code is the first state's. Its parser is loaded only when there is some. */
export async function addCode(
  [first]: Workspace[],
  options: CodeOptions,
): Promise<{ code?: Code; problems: string[] }> {
  const { code: root, repository } = options;
  if (repository !== undefined && root === undefined) throw new InputError("--repository needs --code DIR.");
  if (repository !== undefined && !isRepositoryAddress(repository))
    throw new InputError(
      "--repository is the web address of the root module's folder, without a password, such as https://github.com/acme/infra/blob/main/web.",
    );
  if (root === undefined) return { problems: [] };
  if (!first) throw new InputError("--code needs its state or its plan.");

  const [{ readCode }, { codeMapOf }] = await Promise.all([import("@/lib/code"), import("@/lib/code/code-map")]);
  const code = await readCode(root);
  const map = codeMapOf(code.modules, repository);
  first.state.code = map;
  const fleet = first.state.resources.filter(({ type }) => isFleetType(type));
  const isForeign = fleet.length > 0 && !fleet.some(({ address }) => codeOf(map, address));
  const warning = isForeign
    ? [`None of the fleet resources of ${first.state.name} is in ${root}. Is it that state's root module?`]
    : [];
  return { code, problems: [...code.files.problems, ...warning] };
}

/** The way from the working directory to the code, with its closing slash. Empty when it lies outside. */
export function folderOfCode({ code = "." }: CodeOptions): string {
  const way = relativePath(".", code);
  return way === "." || way.startsWith("..") || isAbsolute(way) ? "" : `${way}/`;
}
