import { existsSync, readdirSync } from "node:fs";
import { InputError } from "@/lib/base/errors";
import { listed, plural } from "@/lib/base/words";
import { typesNamed } from "@/lib/catalog/types";
import { estateOf, reconcile } from "@/lib/engine";
import { readWorkspaces } from "@/lib/inputs/workspaces";
import type { Finding } from "@/lib/model/findings/finding";
import { writeFiles } from "@/lib/pipeline/replay";
import { saveCase } from "@/lib/pipeline/save-case";
import { printable } from "@/lib/reports/text";
import type { CheckOptions } from "./check";
import { EXIT } from "./exit-status";
import { fileProblem, readInput, readInputs, withPrefixesListed } from "./files";
import { readAws, regionsAskedFor } from "./read-aws";
import { addCode } from "./with-code";

export type SaveCaseOptions = Omit<CheckOptions, "ignoreFile" | "failOn" | "format"> & { output: string };

const SHORTEST_START = 4;

const inWords = ({ fingerprint, verdict, resource, attribute }: Finding): string =>
  `${fingerprint} (${[verdict, resource, attribute].filter(Boolean).join(" ")})`;

function findingNamed(name: string, findings: Finding[]): Finding {
  const named = findings.filter(
    ({ fingerprint, resource }) => resource === name || (name.length >= SHORTEST_START && fingerprint.startsWith(name)),
  );
  const [first, second] = named;
  if (first && !second) return first;
  if (first) throw new InputError(`${name} has ${named.length} findings. Name one: ${listed(named.map(inWords), 10)}.`);
  const found = findings.length > 0 ? `They give ${listed(findings.map(inWords), 5)}.` : "They give none at all.";
  throw new InputError(`These inputs give no finding ${name}. Give the same flags as to check. ${found}`);
}

/** Files that were there already could be sent along by mistake. */
function refuseUsedFolder(folder: string): void {
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0)
      throw new InputError(`${folder} is not empty. Give --output a new folder.`);
  } catch (error) {
    throw fileProblem(folder, error);
  }
}

export async function runSaveCase(name: string, options: SaveCaseOptions): Promise<number> {
  const { state = [], scope, group, output } = options;
  const regions = regionsAskedFor(options);
  if (state.length === 0 && !options.plan && !group && scope !== "account")
    throw new InputError("Give the inputs that check had: --state FILE, --plan FILE or --group NAME.");
  if (output === "-" || output === "") throw new InputError("A case is a folder. Give --output its name.");
  refuseUsedFolder(output);

  const caller = { profile: options.profile, lockTable: options.lockTable };
  const plan = options.plan ? await readInput(options.plan, caller) : undefined;
  const { paths } = await withPrefixesListed(state, caller);
  const { workspaces } = await readWorkspaces(readInputs(paths, caller), plan);
  await addCode(workspaces, options);
  const types = options.types === undefined ? undefined : typesNamed(options.types.split(","));
  const question = { workspaces, scope, group, types };
  const { inventory, judged } = await readAws(options, regions, question);
  const estate = judged?.estate ?? estateOf({ ...question, inventory, now: new Date() });
  const finding = findingNamed(name, reconcile(estate, judged?.table).findings);

  const { files, recurs, outcome } = await saveCase(estate, finding);
  await writeFiles(output, files).catch((error: unknown) => {
    throw fileProblem(output, error);
  });
  const lines = [
    `Saved ${inWords(finding)} to ${output}, in ${plural(Object.keys(files).length, "file")}.`,
    outcome,
    "Names and ids are replaced. Settings such as sizes, types and times are real, so read the files before you send them.",
  ];
  process.stdout.write(`${lines.map(printable).join("\n")}\n`);
  return recurs ? EXIT.inSync : EXIT.incomplete;
}
