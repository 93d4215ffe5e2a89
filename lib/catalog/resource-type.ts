import type { Attributes } from "@/lib/base/values";
import type { Field } from "@/lib/diff/field";
import { partitionOf, REGION_PATTERN } from "@/lib/model/aws/arn";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { ListingKind, Lookups, Unread } from "@/lib/model/aws/lookups";
import type { LaunchOption, LaunchSettings } from "./launch-settings";

/** One judged resource as AWS lists it. */
export interface Live {
  id: string;
  name: string;
  arn?: string;
  item: Attributes;
  /** What the type's fields read, where that is not the item itself. */
  source?: Attributes;
  /** Listed, but its settings were not. */
  unread?: Unread;
  /** Listed still, but past recall: "is cancelled". */
  ended?: string;
}

/** The calls in CloudTrail that can be behind a finding. */
export interface TrailCalls {
  create: string;
  remove: string;
  update: string[];
  byAttribute?: Record<string, string[]>;
}

/** All that fleetdiff knows about one type of resource. */
export interface ResourceType<Item = Attributes> {
  /** Terraform's name for it. */
  type: string;
  noun: string;
  listing: ListingKind<Item>;
  fields: readonly Field[];
  describe(item: Item, aws: Lookups): Live;
  /** For what teams often keep elsewhere, such as IAM. */
  isNeverUnmanaged?: boolean;
  /** What follows `#` in the EC2 console's address, up to the id. */
  consolePage?: string;
  trail: TrailCalls;
  /** Of what launches instances: every way in which it can. */
  launchOptions?(attributes: Attributes): LaunchOption[];
  /** Of what instances are launched from. */
  launchSettings?(attributes: Attributes): LaunchSettings;
}

export const defineType = <Item>(definition: ResourceType<Item>): ResourceType => definition as ResourceType;

export const EC2_TAG_CALLS = { tags: ["CreateTags", "DeleteTags"], tags_all: ["CreateTags", "DeleteTags"] };

/** IAM names, the only global ones, ignore case. */
export const idInListing = ({ listing }: ResourceType, id: string): string =>
  listing.isGlobal ? id.toLowerCase() : id;

/** Identifies a resource within its account. */
export const resourceKeyOf = (type: ResourceType, region: string, id: string): string =>
  `${type.listing.isGlobal ? GLOBAL : region}/${type.type}/${idInListing(type, id)}`;

const CONSOLE_HOSTS: Record<string, string> = {
  aws: "console.aws.amazon.com",
  "aws-cn": "console.amazonaws.cn",
  "aws-us-gov": "console.amazonaws-us-gov.com",
};

export function consoleUrlOf(
  { consolePage }: ResourceType,
  region: string,
  id: string | undefined,
): string | undefined {
  const host = CONSOLE_HOSTS[partitionOf(region)];
  if (!host || !id || !consolePage || !REGION_PATTERN.test(region)) return undefined;
  return `https://${host}/ec2/home?region=${region}#${consolePage}${encodeURIComponent(id)}`;
}
