import { readSaved } from "@/lib/aws/saved";
import { unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { REGION_PATTERN } from "@/lib/model/aws/arn";
import type { Inventory } from "@/lib/model/aws/inventory";
import type { Asking } from "@/lib/pipeline/check";
import { readLive, regionHint } from "@/lib/pipeline/check";
import { filesIn } from "./files";

export interface AwsOptions {
  awsJson?: string;
  region?: string[];
  profile?: string;
  roleArn?: string;
  externalId?: string;
}

export function regionsAskedFor({ region: lists = [] }: AwsOptions): string[] {
  const regions = unique(lists.flatMap((list) => list.toLowerCase().split(",")).map((region) => region.trim()));
  const stray = regions.find((region) => !REGION_PATTERN.test(region));
  if (stray !== undefined) throw new InputError(`"${stray}" is not the name of a region, such as eu-west-1.`);
  return regions;
}

export async function readAws(
  options: AwsOptions,
  regions: string[],
  question: Asking,
): Promise<{ inventory: Inventory; skipped: string[] }> {
  if (options.awsJson) return readSaved(filesIn(options.awsJson), regionHint(regions, question.workspaces));
  const { profile, roleArn, externalId } = options;
  const progress = (text: string): boolean => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  try {
    progress("Reading AWS…");
    const onProgress = (done: number, total: number): void =>
      void progress(`Reading AWS: ${done} of about ${total} listings`);
    return {
      inventory: await readLive({ ...question, access: { profile, roleArn, externalId }, regions, onProgress }),
      skipped: [],
    };
  } finally {
    progress("");
  }
}
