// What a listing must say about itself. The collector, the saved-file reader, the policy, the export script and the
// access test all work from these facts.

import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import { liveUserDataDigest } from "@/lib/base/digests";
import type { Attributes, Json } from "@/lib/base/values";
import { isRecord, textOf, textsOf } from "@/lib/base/values";
import type { Listing } from "@/lib/model/aws/inventory";
import type { ListingKind } from "@/lib/model/aws/lookups";
import type { Place } from "@/lib/model/terraform/inputs";
import { type CallOf, SERVICES, type ServiceName } from "./services";

/** What one call gave, page by page. A failure keeps what came before it. */
export interface Pages {
  responses: Attributes[];
  failure?: Pick<Listing, "status" | "reason"> & { code?: string };
}

/** What states and plans name in one region, beside what AWS's own listings do. */
export interface Wanted {
  /** Some fleet resource of a state or plan is in this region, or may be. */
  hasResources: boolean;
  images: string[];
  templateVersions: { LaunchTemplateId?: string; LaunchTemplateName?: string; Version?: string }[];
}

/** One region while it is being read. */
export interface Collector {
  now: Date;
  wanted: Wanted;
  /** The groups that someone is asking about. */
  isAskedAbout(groupName: string): boolean;
  /** Another listing of the region, once it has ended. */
  listing<Item>(listing: ListingKind<Item>): Promise<Listing<Item>>;
  call(listing: ListingKind, input?: object, mostPages?: number): Promise<Pages>;
  /** The listing that these calls amount to. */
  gather<Item>(listing: ListingKind<Item>, calls: Pages[], asked?: string[]): Listing<Item>;
  /** As the listing's `byId` says. */
  readIds<Item>(listing: ListingKind<Item>, ids: string[]): Promise<Listing<Item>>;
}

interface Facts<Item> extends Omit<ListingKind<Item>, "action"> {
  service: ServiceName;
  call: string;
  /** Sent with every call, such as AWS's largest page size. */
  input?: object;
  /** Also sent, unless AWS refuses them. */
  optionalInput?: object;
  /** The parameter that takes the continuation token. */
  token?: "NextToken" | "Marker" | "nextToken";
  /** The least that AWS accepts, to test the permission. An answer that the id does not exist proves it too. */
  probe?: object;
  /** The top-level key by which an answer, or a saved file, is known. */
  key: string;
  /** Where the key alone does not tell it from another call's answer. */
  isOwnAnswer?(response: Attributes): boolean;
  /** The key holds one value, not a list. */
  isSingle?: boolean;
  /** What rules rely on in an item. */
  schema: z.ZodMiniType;
  /** By default, the schema's top-level fields. Leaves out secrets, and what moves on its own and no rule reads. */
  keep?(entry: Attributes, response: Attributes): Attributes | Attributes[];
  /**
   * `needed`: what rests on it is unknown without it. `evidence`: the result is complete without it. `on-demand`:
   * asked for only when a launch needs it, and what rests on it is otherwise not checked.
   */
  use: "needed" | "evidence" | "on-demand";
  /** It says nothing that is missed when this other listing is whole, or is read by that listing's call. */
  secondTo?: ListingKind;
  /** Changes from one minute to the next, which counts as no change. Of such evidence, only the last reading is stored. */
  churns?: boolean;

  /** No check reads it: it serves only `unused` and `uses`. */
  isForHousekeeping?: boolean;
  holdsUserData?: boolean;
  /** It is read on demand, but its items are resources, and have a history. */
  holdsResources?: boolean;
  /** A filter, unlike a list of ids, lets one be gone. A parameter takes one id a call. */
  byId?: { filter: string } | { parameter: string } | { inputFor(id: string): object };
  /** An answer by id holds from scan to scan while that id's item in another listing keeps its mark. */
  lastsBy?: { listing: ListingKind; markOf(item: Attributes): string | undefined };
  /** The ids that a saved answer with no `Asked` speaks for, or nothing for all ids. By default, only what it holds. */
  askedWithoutNote?(items: Item[]): string[] | undefined;
  /** Where a region does not offer the feature, there are none. */
  isNotEverywhere?: boolean;
  /** An error whose code has "NotFound" says that the id is gone. */
  isGoneWhenNotFound?: boolean;
  /** For a listing that has been read, and turns out to lack these ids. */
  readMore?(from: Collector, soFar: Listing<Item>, ids: string[]): Promise<Listing<Item>>;
  /** What an item says about its account and region. */
  placeOf?(item: Item): Place | undefined;
  /** By default, all that the call gives. False when only saved files hold it. */
  read?: false | ((from: Collector) => Promise<Listing<Item>>);
  /** The resources that the policy allows the action on, if not all. */
  policyResource?: string;
  /**
   * In the export script: the file's name, further arguments of the CLI command, and for `byId` the shell pipeline
   * that prints the ids. `lines` replaces the command. Absent when the script does not save it.
   */
  saved?: { file: string; args?: string; ids?: string; lines?: string };
}

export interface ListingDefinition<Item = Attributes> extends Omit<Facts<Item>, "read">, ListingKind<Item> {
  read?: false | ((from: Collector) => Promise<Listing<Item>>);
}

/** An item has at least what its schema says. */
export type ItemOf<Schema> = z.infer<Schema> & Attributes;

export const defineListing = <Schema extends z.ZodMiniObject, Name extends ServiceName>(
  facts: Facts<ItemOf<Schema>> & { schema: Schema; service: Name; call: CallOf<Name> },
): ListingDefinition<ItemOf<Schema>> => {
  const kept = Object.keys(facts.schema.shape);
  return { keep: (entry) => pick(entry, ...kept), ...facts, action: `${SERVICES[facts.service].iam}:${facts.call}` };
};

/** Stored item by item, since there can be very many, and a new backup or image is no change in a fleet. */
export const FOR_HOUSEKEEPING = {
  use: "on-demand",
  isForHousekeeping: true,
  holdsResources: true,
  churns: true,
} as const;

/** What EC2 calls the account itself, when it is asked for an owner's images or snapshots. */
export const OWNER = "self";

/** Tells apart the answers to two questions that one call takes. */
export const wasAskedFor =
  (id: string) =>
  ({ Asked }: Attributes): boolean =>
    textsOf(Asked).includes(id);

/** Files that went through another tool can have null where AWS leaves a field out. Rules treat both as absent. */
export const optional = <Schema extends z.ZodMiniType>(schema: Schema): z.ZodMiniOptional<Schema> =>
  z.nullish(schema) as unknown as z.ZodMiniOptional<Schema>;

export const maybeText = optional(z.string());
export const maybeNumber = optional(z.number());
export const maybeFlag = optional(z.boolean());
export const maybeTexts = optional(z.array(z.string()));
export const anyObject = z.custom<Attributes>(isRecord);
export const maybeTags = optional(
  z.array(z.object({ Key: z.string(), Value: maybeText, PropagateAtLaunch: maybeFlag })),
);

export const filter = (Name: string, ...Values: string[]): { Name: string; Values: string[] } => ({ Name, Values });
export const isNotFound = (pages: Pages): boolean => /NotFound/.test(pages.failure?.code ?? "");

/** The CLI prints ISO 8601 with an offset, or epoch seconds; the SDK gives dates. */
export function withTimes(source: Attributes, ...keys: string[]): Attributes {
  for (const key of keys) {
    const value = source[key];
    if (value === undefined) continue;
    const time = new Date(typeof value === "number" ? value * 1000 : String(value));
    source[key] = Number.isNaN(time.getTime()) ? undefined : time.toISOString();
  }
  return source;
}

/** The id of what belongs to a group, a cluster or a role. None of those can have a colon in its name. */
export const compoundId = (parent: Json | undefined, name: Json | undefined): string | undefined =>
  textOf(parent) && textOf(name) ? `${parent}:${name}` : undefined;
export const parentIn = (id: string): string => id.split(":", 1)[0] ?? id;
export const ownNameIn = (id: string): string => id.slice(id.indexOf(":") + 1);

export function digestUserData(launchSettings: Attributes): Attributes {
  const { UserData } = launchSettings;
  if (UserData !== undefined)
    launchSettings.UserData = typeof UserData === "string" ? liveUserDataDigest(UserData) : "";
  return launchSettings;
}

/** The id of a listing that has one item in each region. */
export const ONLY_ITEM = "account";

export type ItemOfListing<Kind> = Kind extends ListingKind<infer Item> ? Item : never;
