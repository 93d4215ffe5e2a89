import type { Progress } from "@/lib/aws/progress";
import { readSaved } from "@/lib/aws/saved";
import { pick, unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { listed, plural } from "@/lib/base/words";
import { REGION_PATTERN } from "@/lib/model/aws/arn";
import type { Inventory } from "@/lib/model/aws/inventory";
import type { Workspace } from "@/lib/model/terraform/inputs";
import { regionHint } from "@/lib/pipeline/check";
import type { Asking, Judged } from "@/lib/pipeline/read-live";
import { readAndJudge } from "@/lib/pipeline/read-live";
import { printable } from "@/lib/reports/text";
import { filesIn } from "./files";
import { say } from "./say";

/** A pipeline's log that is silent for longer looks stuck. */
const LONG_WAIT_MS = 10_000;

export interface AwsOptions {
  awsJson?: string;
  region?: string[];
  profile?: string;
  roleArn?: string;
  roleName?: string;
  externalId?: string;
}

export function regionsAskedFor({ region: lists = [] }: AwsOptions): string[] {
  const regions = unique(lists.flatMap((list) => list.toLowerCase().split(",")).map((region) => region.trim()));
  const stray = regions.find((region) => !REGION_PATTERN.test(region));
  if (stray !== undefined) throw new InputError(`"${stray}" is not the name of a region, such as eu-west-1.`);
  return regions;
}

/** One line in a terminal, which each call writes over. */
export function progress(text: string): void {
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(`\r\x1b[K${printable(text).slice(0, (columns || 80) - 1)}`);
}

const roughly = (ms: number): string =>
  ms < 90_000 ? plural(Math.ceil(ms / 5000) * 5, "second") : plural(Math.round(ms / 60_000), "minute");

function howFar({ listings, calls, wait }: Progress): string {
  if (listings.done < listings.total && !wait) return `${listings.done} of ${listings.total} listings`;
  return `${calls.done} of ${calls.total} calls${wait ? `, about ${roughly(wait.ms)} left` : ""}`;
}

/** A terminal shows how far it has come. A log is told once why it takes long. */
export function progressOfReading(what: string): (reached: Progress) => void {
  let isTold = false;
  return (reached) => {
    progress(`Reading ${what}: ${howFar(reached)}`);
    const { wait } = reached;
    if (process.stderr.isTTY || isTold || !wait || wait.ms < LONG_WAIT_MS) return;
    isTold = true;
    say(
      `Reading ${what} will take about ${roughly(wait.ms)}: ${wait.action} is called for one resource at a time, and AWS limits how often.`,
    );
  };
}

export async function withProgress<Result>(
  read: (onProgress: (reached: Progress) => void) => Promise<Result>,
): Promise<Result> {
  try {
    progress("Reading AWS…");
    return await read(progressOfReading("AWS"));
  } finally {
    progress("");
  }
}

export function readSavedIn(
  directory: string,
  regions: string[],
  workspaces: Workspace[],
): ReturnType<typeof readSaved> {
  const saved = readSaved(filesIn(directory), regionHint(regions, workspaces));
  const stray = regions.find((region) => !saved.inventory.regions.includes(region));
  if (stray)
    throw new InputError(`The files in ${directory} are of ${listed(saved.inventory.regions)}, not of ${stray}.`);
  return saved;
}

export async function readAws(
  options: AwsOptions,
  regions: string[],
  question: Asking,
): Promise<{ inventory: Inventory; skipped: string[]; judged?: Judged }> {
  if (options.awsJson) return readSavedIn(options.awsJson, regions, question.workspaces);
  const access = pick(options, "profile", "roleArn", "externalId");
  const reading = await withProgress((onProgress) => readAndJudge({ ...question, access, regions, onProgress }));
  return { ...reading, skipped: [] };
}
