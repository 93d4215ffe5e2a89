import type { Attributes } from "@/lib/base/values";
import { textOf } from "@/lib/base/values";
import type { Field, Sibling, Surroundings } from "@/lib/diff/field";
import type { Row } from "@/lib/diff/rows";
import { partitionOf, REGION_PATTERN } from "@/lib/model/aws/arn";
import { GLOBAL } from "@/lib/model/aws/inventory";
import type { ListingKind, Lookup, Lookups, Unread } from "@/lib/model/aws/lookups";
import type { Idle } from "./idle";
import type { Importing } from "./importing";
import type { LaunchOption, LaunchSettings } from "./launch-settings";

/** One judged resource as AWS lists it. */
export interface Live {
  id: string;
  name: string;
  arn?: string;
  /** What reports call it while it is in no state, and what `terraform import` takes. Both are by default its id. */
  address?: string;
  importId?: string;
  /** What AWS itself says is wrong with it. */
  complaints?: string[];
  /** The names of the Auto Scaling groups that a service runs for it. */
  groups?: string[];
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

/** Why a difference from the state is no drift. `sibling`: another Terraform resource makes it. */
export type Excuse = { by: "scaling" | "addition"; summary: string } | { by: "sibling" };

/** All that fleetdiff knows about one type of resource. */
export interface ResourceType<Item = Attributes> {
  /** Terraform's name for it. */
  type: string;
  noun: string;
  listing: ListingKind<Item>;
  fields: readonly Field[];
  describe(item: Item, aws: Lookups): Live;
  /** What its fields always need of the listings on demand. */
  completedBy?: ListingKind<never>[];
  /** Listing them takes a call for each parent. */
  isReadByParent?: boolean;
  /** AWS's id for it, where Terraform's `id` is something else. */
  idIn?(attributes: Attributes): string | undefined;
  /** The type of what it belongs to. Its id is then the parent's name, a colon, and its own. */
  parentType?: string;
  /** Where listing them all, or finding one, takes more than `listing`. */
  list?(aws: Lookups): { items: Item[]; unread?: Unread };
  find?(id: string, aws: Lookups, stored?: Attributes): Lookup<Item>;
  /** Of IAM types: the role that it is or belongs to. It is judged only in a state, and while a profile holds that role. */
  roleIn?(id: string): string;
  /** The controller that made it. `parent` is what a state says of its parent. */
  ownerOf?(item: Item, aws: Lookups, parent?: Attributes): string | undefined;
  /** Further ids by which siblings name it. */
  aliasesIn?(stored: Attributes): (string | undefined)[];
  /** What the states as a whole expect, where siblings do more than add to it. */
  expected?(stored: Attributes, siblings: Sibling[], aws: Attributes | undefined): Attributes;
  excuse?(row: Row, live: Live, surroundings: Surroundings): Excuse | undefined;
  /** The provider plans a replacement afresh, and so shows as changing much that is not. */
  plansReplacementAfresh?: boolean;
  /** What follows when one of its references is broken, if not that it cannot launch. */
  consequence?: string;
  /** It starts no instance, so a fault in what it names is never critical. */
  startsNothing?: boolean;
  /** For what teams often keep elsewhere, such as IAM. */
  isNeverUnmanaged?: boolean;
  /** Without it, no import is written. */
  importing?: Importing;
  /** What follows `#` in the EC2 console's address, up to the id. */
  consolePage?: string;
  trail: TrailCalls;
  /** Of what launches instances: every way in which it can. */
  launchOptions?(attributes: Attributes): LaunchOption[];
  /** Why it needs no further instance: it never will by design, or not until someone raises its size. */
  whyIdle?(attributes: Attributes, live: Live): Idle;
  /** It is an instance itself, so it has no next one. */
  launchesOnce?: boolean;
  /** Of what has launched for good: the attributes that it still needs. */
  neededAfterLaunch?(attributes: Attributes): Attributes | undefined;
  /** Of what instances are launched from. */
  launchSettings?(attributes: Attributes): LaunchSettings;
}

export const defineType = <Item>(definition: ResourceType<Item>): ResourceType => definition as ResourceType;

export const EC2_TAG_CALLS = { tags: ["CreateTags", "DeleteTags"], tags_all: ["CreateTags", "DeleteTags"] };

/** IAM names, the only global ones, ignore case. */
export const idInListing = ({ listing }: ResourceType, id: string): string =>
  listing.isGlobal ? id.toLowerCase() : id;

export const awsIdIn = (definition: ResourceType, attributes: Attributes | undefined): string | undefined =>
  definition.idIn ? definition.idIn(attributes ?? {}) : textOf(attributes?.id);

export function findItem(definition: ResourceType, aws: Lookups, id: string, stored?: Attributes): Lookup<Attributes> {
  return definition.find ? definition.find(id, aws, stored) : aws.find(definition.listing, idInListing(definition, id));
}

export function listItems(definition: ResourceType, aws: Lookups): { items: Attributes[]; unread?: Unread } {
  return definition.list?.(aws) ?? { items: aws.all(definition.listing), unread: unreadOf(definition, aws) };
}

/** Why its resources are not all listed. Unlike `listItems`, it does not rest on which there are. */
export function unreadOf(definition: ResourceType, aws: Lookups): Unread | undefined {
  if (definition.list) return definition.list(aws).unread;
  const absence = aws.absence(definition.listing);
  return absence.status === "unread" ? absence : undefined;
}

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
