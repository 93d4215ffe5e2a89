import { setTimeout } from "node:timers/promises";
import { remembered } from "@/lib/base/collections";
import { dig, type Json } from "@/lib/base/values";
import { utcMinute } from "@/lib/base/words";
import { callsBehind, couldHaveSet, namesOfResource } from "@/lib/catalog/trail-calls";
import { partitionOf } from "@/lib/model/aws/arn";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { Finding } from "@/lib/model/findings/finding";
import type { Attribution } from "@/lib/model/installation/alerts";
import { type Access, openSession } from "./access";
import { describeFailure } from "./failures";
import { genuineOnly } from "./genuine-answers";
import { CloudTrailClient, LookupEventsCommand } from "./sdk/cloudtrail";
import { authorOf, mentionsOf, parametersOf } from "./trail-record";

/** AWS allows two lookups a second in each account and region. */
const PAUSE_MS = 550;
const MOST_PAGES = 20;
const IAM_REGIONS: Record<string, string> = { aws: "us-east-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1" };

export type Suspect = Pick<Finding, "type" | "rule" | "attribute" | "region" | "awsId"> & { since: Date };
type Events = { records: Json[]; isWhole: boolean };

function attributionOf(suspect: Suspect, events: Events[]): Attribution {
  const { since } = suspect;
  const timeOf = (record: Json): number => Date.parse(String(dig(record, "eventTime")));

  const names = namesOfResource(suspect);
  function isBehind(record: Json): boolean {
    if (!couldHaveSet(String(dig(record, "eventName")), parametersOf(record), suspect)) return false;
    const mentions = mentionsOf(record);
    return names.every((name) => mentions.includes(name));
  }
  const [latest] = events
    .flatMap(({ records }) => records)
    .filter((record) => !dig(record, "errorCode") && timeOf(record) >= Number(since) && isBehind(record))
    .sort((a, b) => timeOf(b) - timeOf(a));
  if (!latest) {
    const reach = events.every(({ isWhole }) => isWhole)
      ? `since ${utcMinute(since)}`
      : `among its newest ${MOST_PAGES * 50} of each kind`;
    return { status: "none", reason: `CloudTrail has no matching call ${reach}.` };
  }
  return { status: "found", ...authorOf(latest) };
}

/** Who made each change. Events are looked up by name, once for all suspects, since their resource list can be empty. */
export async function whoChanged(access: Access, homeRegion: string, suspects: Suspect[]): Promise<Attribution[]> {
  const session = await openSession(access, homeRegion);
  const StartTime = new Date(Math.min(...suspects.map(({ since }) => Number(since))));
  const [clients, lookups] = [new Map<string, CloudTrailClient>(), new Map<string, Promise<Events>>()];
  const failures = new Map<string, Attribution>();
  let lastCall = 0;

  async function lookUp(region: string, name: string): Promise<Events> {
    const client = remembered(clients, region, () => genuineOnly(new CloudTrailClient(session(region))));
    const records: Json[] = [];
    let NextToken: string | undefined;
    for (let page = 0; page === 0 || (NextToken && page < MOST_PAGES); page++) {
      await setTimeout(Math.max(0, lastCall + PAUSE_MS - Date.now()));
      const answer = await client.send(
        new LookupEventsCommand({
          LookupAttributes: [{ AttributeKey: "EventName", AttributeValue: name }],
          StartTime,
          MaxResults: 50,
          NextToken,
        }),
      );
      lastCall = Date.now();
      records.push(...(answer.Events ?? []).map(({ CloudTrailEvent }): Json => JSON.parse(CloudTrailEvent ?? "{}")));
      NextToken = answer.NextToken;
    }
    return { records, isWhole: !NextToken };
  }

  async function investigate(suspect: Suspect, region: string): Promise<Attribution> {
    try {
      const events: Events[] = [];
      for (const name of callsBehind(suspect))
        events.push(await remembered(lookups, `${region} ${name}`, () => lookUp(region, name)));
      return attributionOf(suspect, events);
    } catch (error) {
      return remembered(failures, region, () => ({
        status: "failed",
        reason: describeFailure(error, "cloudtrail:LookupEvents").reason,
      }));
    }
  }

  const attributions: Attribution[] = [];
  for (const suspect of suspects) {
    const region =
      suspect.region && suspect.region !== GLOBAL
        ? suspect.region
        : (IAM_REGIONS[partitionOf(homeRegion)] ?? homeRegion);
    attributions.push(failures.get(region) ?? (await investigate(suspect, region)));
  }
  return attributions;
}
