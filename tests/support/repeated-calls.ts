// No reading of an account asks AWS the same thing twice.

import type { StandIn } from "./aws-stand-in";
import type { AwsCall } from "./aws-wire";

/** One for each id that it lists, so that an id is recognised in another batch. */
function questionsIn({ accessKey, region, service, action, input }: AwsCall): string[] {
  const fixed: string[] = [];
  const listed: string[] = [];
  for (const [name, value] of Object.entries(input)) {
    if (Array.isArray(value)) listed.push(...value.map((each) => `${name}=${JSON.stringify(each)}`));
    else if (/\.\d+$/.test(name)) listed.push(`${name.replace(/\.\d+$/, "")}=${value}`);
    else if (name !== "StartTime") fixed.push(`${name}=${JSON.stringify(value)}`);
  }
  const place = ["iam", "sts"].includes(service) ? "global" : region;
  const call = [accessKey, place, service, action, ...fixed.sort()].join(" ");
  return listed.length > 0 ? listed.map((id) => `${call} ${id}`) : [call];
}

/** Fails if `read` asks again for what was answered. With `accessKey`, only the calls made with it count. */
export async function askingOnce<Result>(
  aws: StandIn,
  read: () => Promise<Result>,
  accessKey?: string,
): Promise<Result> {
  const before = aws.calls.length;
  const result = await read();
  const calls = aws.calls
    .slice(before)
    .filter((call) => !call.isRefused && call.accessKey === (accessKey ?? call.accessKey));
  const seen = new Set<string>();
  for (const question of calls.flatMap(questionsIn)) {
    if (seen.has(question)) throw new Error(`AWS was asked twice: ${question}`);
    seen.add(question);
  }
  return result;
}
