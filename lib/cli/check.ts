import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { readSaved } from "@/lib/aws/saved";
import { unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { REGION_PATTERN } from "@/lib/model/aws/arn";
import type { Inventory } from "@/lib/model/aws/inventory";
import type { IgnoreRule } from "@/lib/model/findings/ignore";
import type { Report, ReportFormat } from "@/lib/model/findings/report";
import type { Workspace } from "@/lib/model/terraform";
import { check, readLive, regionHint } from "@/lib/pipeline/check";
import { readWorkspaces } from "@/lib/pipeline/workspaces";
import { FORMATS, render } from "@/lib/reports";
import { exitStatusOf, parseFailOn } from "./exit-status";
import { fileProblem, filesIn, readInput, readInputs } from "./files";

export interface CheckOptions {
  state?: string[];
  plan?: string;
  scope: "state" | "account";
  group?: string;
  awsJson?: string;
  region?: string[];
  profile?: string;
  roleArn?: string;
  externalId?: string;
  lockTable?: string;
  ignoreFile?: string;
  failOn?: string;
  format?: ReportFormat;
  output?: string;
}

/** Without --format, the output file's extension decides. */
const formatOf = ({ format, output = "" }: CheckOptions): ReportFormat =>
  format ??
  (Object.keys(FORMATS) as ReportFormat[]).find((each) =>
    output.toLowerCase().endsWith(`.${FORMATS[each].extension}`),
  ) ??
  "text";

function refuseNonsense(options: CheckOptions, regions: string[]): void {
  const { state = [], plan, group, scope, output, ignoreFile } = options;
  if (state.length === 0 && !plan && !group && scope !== "account")
    throw new InputError(
      "Give --state FILE, --plan FILE or --group NAME. To get a state: terraform state pull > main.tfstate",
    );
  if ([...state, plan, ignoreFile].filter((path) => path === "-").length > 1)
    throw new InputError("Standard input (-) can stand for only one file.");
  if (output && output !== "-" && [...state, plan, ignoreFile].includes(output))
    throw new InputError(`--output would overwrite ${output}, which is an input.`);
  const stray = regions.find((region) => !REGION_PATTERN.test(region));
  if (stray !== undefined) throw new InputError(`"${stray}" is not the name of a region, such as eu-west-1.`);
  if (!output && process.stdout.isTTY && /^(pdf|xlsx)$/.test(formatOf(options)))
    throw new InputError(`${options.format} is not text. Add --output FILE.`);
}

async function readAws(
  options: CheckOptions,
  regions: string[],
  workspaces: Workspace[],
): Promise<{ inventory: Inventory; skipped: string[] }> {
  if (options.awsJson) return readSaved(filesIn(options.awsJson), regionHint(regions, workspaces));
  const { profile, roleArn, externalId, group } = options;
  const progress = (text: string): boolean => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  try {
    progress("Reading AWS…");
    const onProgress = (done: number, total: number): void =>
      void progress(`Reading AWS: ${done} of about ${total} listings`);
    return {
      inventory: await readLive({ access: { profile, roleArn, externalId }, regions, workspaces, group, onProgress }),
      skipped: [],
    };
  } finally {
    progress("");
  }
}

async function readIgnoreRules(path: string | undefined): Promise<IgnoreRule[]> {
  if (!path) return [];
  const { name, bytes } = await readInput(path);
  return (await import("@/lib/model/findings/ignore-schema")).readIgnoreFile(name, bytes);
}

async function write(report: Report, options: CheckOptions): Promise<void> {
  const path = options.output === "-" ? undefined : options.output;
  const isTerminal = !path && process.stdout.isTTY === true;
  const terminal = {
    colour: isTerminal && process.stdout.hasColors(),
    width: Math.min((isTerminal && process.stdout.columns) || 120, 140),
  };
  try {
    await pipeline(render(report, formatOf(options), terminal), path ? createWriteStream(path) : process.stdout, {
      end: path !== undefined,
    });
  } catch (error) {
    // `| head` closes the pipe early, which is no failure of the check.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw fileProblem(path ?? "Standard output", error);
  }
}

export async function runCheck(options: CheckOptions): Promise<number> {
  const regions = unique(
    options.region?.flatMap((list) =>
      list
        .toLowerCase()
        .split(",")
        .map((region) => region.trim()),
    ) ?? [],
  );
  refuseNonsense(options, regions);
  const failOn = parseFailOn(options.failOn);
  const rules = await readIgnoreRules(options.ignoreFile);
  // States are read as the caller: the role to assume is the fleet's, and the bucket is often elsewhere.
  const caller = { profile: options.profile, lockTable: options.lockTable };
  const plan = options.plan ? await readInput(options.plan, caller) : undefined;
  const { workspaces, notes } = await readWorkspaces(readInputs(options.state ?? [], caller), plan);
  const { inventory, skipped } = await readAws(options, regions, workspaces);
  const report = check(
    { inventory, workspaces, scope: options.scope, group: options.group },
    rules,
    [...notes, ...skipped],
    new Date(),
  );
  await write(report, options);
  return exitStatusOf(report.findings, failOn);
}
