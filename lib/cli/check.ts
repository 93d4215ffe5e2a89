import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { InputError } from "@/lib/base/errors";
import { typesNamed } from "@/lib/catalog/types";
import { readWorkspaces } from "@/lib/inputs/workspaces";
import type { IgnoreRule } from "@/lib/model/findings/ignore";
import type { Report, ReportFormat } from "@/lib/model/findings/report";
import { check } from "@/lib/pipeline/check";
import { FORMATS, render } from "@/lib/reports";
import { exitStatusOf, parseFailOn } from "./exit-status";
import { fileProblem, isPrefix, readInput, readInputs, withPrefixesListed } from "./files";
import type { ServerOptions } from "./preview";

import type { AwsOptions } from "./read-aws";
import { readAws, regionsAskedFor } from "./read-aws";
import type { CodeOptions } from "./with-code";
import { addCode, folderOfCode } from "./with-code";

export interface CheckOptions extends AwsOptions, CodeOptions, ServerOptions {
  state?: string[];
  plan?: string;
  scope: "state" | "account";
  group?: string;
  types?: string;
  lockTable?: string;
  ignoreFile?: string;
  failOn?: string;
  format?: ReportFormat;
  output?: string;
  verbose?: boolean;
}

/** Without --format, the output file's extension decides. */
const formatOf = ({ format, output = "" }: CheckOptions): ReportFormat =>
  format ??
  (Object.keys(FORMATS) as ReportFormat[]).find((each) =>
    output.toLowerCase().endsWith(`.${FORMATS[each].extension}`),
  ) ??
  "text";

function refuseNonsense(options: CheckOptions): void {
  const { state = [], plan, group, scope } = options;
  if (state.length === 0 && !plan && !group && scope !== "account")
    throw new InputError(
      "Give --state FILE, --plan FILE, --group NAME or a folder of Terraform code. To get a state: terraform state pull > main.tfstate",
    );
  if ((plan || options.code) && isPrefix(state[0] ?? ""))
    throw new InputError("--plan and --code belong to the first state. Name that by its key, before any prefix.");
  refuseBadOutput(options);
}

function refuseBadOutput(options: CheckOptions): void {
  const { state = [], plan, output, ignoreFile } = options;
  if ([...state, plan, ignoreFile].filter((path) => path === "-").length > 1)
    throw new InputError("Standard input (-) can stand for only one file.");
  if (output && output !== "-" && [...state, plan, ignoreFile].includes(output))
    throw new InputError(`--output would overwrite ${output}, which is an input.`);

  if (!output && process.stdout.isTTY && /^(pdf|xlsx)$/.test(formatOf(options)))
    throw new InputError(`${options.format} is not text. Add --output FILE.`);
}

export async function readIgnoreRules(path: string | undefined): Promise<IgnoreRule[]> {
  if (!path) return [];
  const { name, bytes } = await readInput(path);
  return (await import("@/lib/engine/ignore-schema")).readIgnoreFile(name, bytes);
}

async function write(report: Report, options: CheckOptions): Promise<void> {
  const path = options.output === "-" ? undefined : options.output;
  const isTerminal = !path && process.stdout.isTTY === true;
  const terminal = {
    colour: isTerminal && process.stdout.hasColors(),
    width: Math.min((isTerminal && process.stdout.columns) || 120, 140),
  };
  try {
    await pipeline(
      render({ ...report, isVerbose: options.verbose }, formatOf(options), terminal),
      path ? createWriteStream(path) : process.stdout,
      {
        end: path !== undefined,
      },
    );
  } catch (error) {
    // `| head` closes the pipe early, which is no failure of the check.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw fileProblem(path ?? "Standard output", error);
  }
}

/** A repository, or states in several accounts. */
async function checkMany(directory: string | undefined, options: CheckOptions): Promise<number> {
  refuseBadOutput(options);
  const failOn = parseFailOn(options.failOn);
  const rules = await readIgnoreRules(options.ignoreFile);
  const { report, codeFolder } = await (await import("./repository/survey")).survey(directory, options, rules);
  await write({ ...report, failOn, codeFolder }, options);
  return exitStatusOf(report, failOn);
}

export async function runCheck(directory: string | undefined, options: CheckOptions): Promise<number> {
  if (directory !== undefined || options.roleName !== undefined) return checkMany(directory, options);
  const regions = regionsAskedFor(options);
  // Its HTTP client takes longer to load than a small check takes to run.
  const preview =
    (options.server ?? options.url ?? options.account) === undefined ? undefined : await import("./preview");
  const server = preview?.serverAskedFor(options);
  refuseNonsense(options);
  const failOn = parseFailOn(options.failOn);
  if (failOn.has("plan-broken") && options.group)
    throw new InputError("--group asks about AWS as it is. Leave it out to judge a plan.");
  const types = options.types === undefined ? undefined : typesNamed(options.types.split(","));
  const rules = await readIgnoreRules(options.ignoreFile);
  // States are read as the caller: the role to assume is the fleet's, and the bucket is often elsewhere.
  const caller = { profile: options.profile, lockTable: options.lockTable };
  const plan = options.plan ? await readInput(options.plan, caller) : undefined;
  const states = await withPrefixesListed(options.state ?? [], caller);
  const { workspaces, notes } = await readWorkspaces(readInputs(states.paths, caller), plan);
  notes.push(...states.notes);
  const { problems } = await addCode(workspaces, options);
  const question = { workspaces, scope: options.scope, group: options.group, types, isAlone: true };
  async function checkHere(): Promise<ReturnType<typeof check>> {
    const { inventory, skipped, judged } = await readAws(options, regions, question);
    return check({ ...question, inventory, now: new Date() }, rules, [...notes, ...problems, ...skipped], judged);
  }
  const report = await (preview && server
    ? preview.checkOnServer(server, workspaces, options, [...notes, ...problems])
    : checkHere());
  await write({ ...report, failOn, codeFolder: folderOfCode(options) }, options);
  if (failOn.has("plan-broken") && !plan)
    process.stderr.write("Incomplete: --fail-on plan-broken needs --plan FILE.\n");
  return exitStatusOf(report, failOn);
}
