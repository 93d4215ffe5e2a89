import { chunks, unique } from "@/lib/base/collections";
import { textOf } from "@/lib/base/values";
import { IMAGE_ALIAS_PREFIX, type Items, type Listing, type ListingKind, type Wanted } from "@/lib/model/aws/inventory";
import { imagesNamedIn, isLiveFleet, templatesNamedIn, templatesOfGroup } from "@/lib/model/named";
import type { CalledKind, RegionApi } from "./calls";
import { listingOf, type Pages, readPages } from "./paging";
import { withPinnedVersions } from "./template-versions";

export interface RegionRequest {
  api: RegionApi;
  region: string;
  wanted: Wanted;
  /** Numbered template versions read earlier. Their content cannot change. */
  remembered: Items["templateVersions"][];
  now: Date;
  onListing(listing: Listing): void;
}

const HOUR = 3_600_000;
const ACTIVITY_PAGES = 10;
const MOST_FAILING_GROUPS = 25;
export const filter = (Name: string, ...Values: string[]) => ({ Name, Values });
const RUNNING = filter("instance-state-name", "running");

/** Listings of one region, reporting each as it ends. */
export function lister({ api, region, onListing }: Pick<RegionRequest, "api" | "region" | "onListing">) {
  const done = <K extends ListingKind>(listing: Listing<K>): Listing<K> => {
    onListing(listing);
    return listing;
  };
  const listEach = async <K extends CalledKind>(
    kind: K,
    inputs: object[],
    asked?: string[],
    mostPages?: number,
  ): Promise<Listing<K>> =>
    done(
      listingOf(
        kind,
        region,
        await Promise.all(
          inputs.map((input) =>
            inputs.length > 1
              ? api.inTurn(readPages, api, kind, input, mostPages)
              : readPages(api, kind, input, mostPages),
          ),
        ),
        asked,
      ),
    );
  return { done, listEach, list: <K extends CalledKind>(kind: K, input: object = {}) => listEach(kind, [input]) };
}

/** One parameter that may not be read fails the whole call, so then each is asked for alone. */
async function readParameters(api: RegionApi, Names: string[]): Promise<Pages[]> {
  const pages = await api.inTurn(readPages, api, "imageAliases", { Names });
  if (pages.failure?.status === "refused" && Names.length > 1)
    return (await Promise.all(Names.map((name) => readParameters(api, [name])))).flat();
  return [{ ...pages, responses: pages.responses.map((response) => ({ ...response, Asked: Names })) }];
}

async function readAliases({ api, region }: RegionRequest, names: string[]): Promise<Listing<"imageAliases">> {
  const calls = await Promise.all(chunks(names, 10).map((some) => readParameters(api, some)));
  return listingOf("imageAliases", region, calls.flat(), names);
}

export async function readImages(request: RegionRequest, holders: Listing[]): Promise<Listing[]> {
  const { done, listEach } = lister(request);
  const named = unique([...imagesNamedIn(holders), ...request.wanted.images]);
  const aliases = done(
    await readAliases(
      request,
      named.filter((id) => id.startsWith(IMAGE_ALIAS_PREFIX)).map((id) => id.slice(IMAGE_ALIAS_PREFIX.length)),
    ),
  );
  // A filter, unlike a list of ids, lets one be gone. It takes wildcards, which must not get through.
  const ids = unique([...named, ...aliases.items.map((alias) => alias.ImageId)]).filter((id) =>
    /^ami-[\w-]+$/.test(id),
  );
  return [
    aliases,
    await listEach(
      "images",
      chunks(ids, 200).map((some) => ({ Filters: [filter("image-id", ...some)] })),
      ids,
    ),
  ];
}

const isShort = (group: Items["groups"], members: Map<string, number>): boolean =>
  (members.get(group.AutoScalingGroupName) ?? 0) < group.DesiredCapacity;

/** The region's last hour, and further back for groups that lack instances: AWS retries those ever more slowly. */
async function readActivities(request: RegionRequest, short: Items["groups"][]): Promise<Listing> {
  const since = new Date(request.now.getTime() - HOUR).toISOString();
  const [recent, ...older] = await Promise.all([
    readPages(request.api, "activities", { Filters: [filter("StartTimeLowerBound", since)] }, ACTIVITY_PAGES),
    ...short
      .slice(0, MOST_FAILING_GROUPS)
      .map(({ AutoScalingGroupName }) => request.api.inTurn(readNewestActivities, request.api, AutoScalingGroupName)),
  ]);
  return listingOf("activities", request.region, [recent, ...older]);
}

export async function readNewestActivities(api: RegionApi, AutoScalingGroupName: string): Promise<Pages> {
  const pages = await readPages(api, "activities", { AutoScalingGroupName }, 1);
  return pages.failure?.status === "truncated" ? { responses: pages.responses } : pages;
}

/** Everything in one region. Listings start at once, unless they need another's ids or would be of no use. */
export async function collectRegion(request: RegionRequest): Promise<Listing[]> {
  const { api, region, wanted, now } = request;
  const { done, list, listEach } = lister(request);

  const groupPages = readPages(api, "groups").then(
    (pages) =>
      [done(listingOf("groups", region, [pages])), done(listingOf("groupInstances", region, [pages]))] as const,
  );
  const configurations = list("launchConfigurations");
  const templates = list("templates");
  const currentVersions = readPages(api, "templateVersions", { Versions: ["$Latest", "$Default"] });
  const fleets = list("fleets");
  const shortGroups = groupPages.then(([groups, members]) => {
    const inService = new Map(
      members.items.map((group) => [
        group.AutoScalingGroupName,
        group.Instances.reduce(
          (sum, member) => sum + (member.LifecycleState === "InService" ? Number(member.WeightedCapacity ?? 1) : 0),
          0,
        ),
      ]),
    );
    return groups.items.filter((group) => isShort(group, inService));
  });

  const versionsAndImages = (async (): Promise<Listing[]> => {
    const users = [(await groupPages)[0], await fleets];
    // A remembered version may have been deleted since. For a group that cannot fill up, ask again.
    const suspect = new Set((await shortGroups).flatMap(templatesOfGroup).map((template) => template.LaunchTemplateId));
    const remembered = request.remembered.filter((version) => !suspect.has(version.LaunchTemplateId));
    const current = listingOf("templateVersions", region, [await currentVersions]);
    const versions = done(
      await withPinnedVersions(
        api,
        current,
        (await templates).items,
        [...templatesNamedIn(users), ...wanted.templateVersions],
        remembered,
      ),
    );
    return [versions, ...(await readImages(request, [await configurations, versions, await fleets]))];
  })();

  const fleetEvidence = fleets.then(({ items }) => {
    const live = items.filter(isLiveFleet);
    const failing = live.filter(
      (fleet) => fleet.ActivityStatus === "error" || fleet.SpotFleetRequestState === "failed",
    );
    const StartTime = new Date(now.getTime() - 24 * HOUR);
    return Promise.all([
      listEach("scalingTargets", live.length > 0 ? [{}] : []),
      listEach(
        "fleetHistory",
        failing.map(({ SpotFleetRequestId }) => ({ SpotFleetRequestId, StartTime })),
        undefined,
        ACTIVITY_PAGES,
      ),
    ]);
  });

  const listings = await Promise.all([
    groupPages,
    configurations,
    templates,
    fleets,
    versionsAndImages,
    fleetEvidence,
    shortGroups.then(async (short) => done(await readActivities(request, short))),
    list("policies"),
    list("scheduledActions"),
    list("keyPairs"),
    list("securityGroups"),
    list("subnets"),
    list("targetGroups"),
    list("instances", {
      Filters: [RUNNING, filter("tag-key", "aws:autoscaling:groupName", "aws:ec2spot:fleet-request-id")],
    }),
  ]);
  return listings.flat();
}

/** One group and its chain. Each listing says which ids it speaks for, so nothing else can seem gone. */
export async function collectGroupChain(request: RegionRequest, name: string): Promise<Listing[]> {
  const { api, region } = request;
  const { done, list, listEach } = lister(request);
  const pages = await readPages(api, "groups", { AutoScalingGroupNames: [name] });
  const groups = done(listingOf("groups", region, [pages], [name]));
  const group = groups.items.find((item) => item.AutoScalingGroupName === name);
  if (!group) return [groups];

  const configurationNames = unique([textOf(group.LaunchConfigurationName)]);
  const used = templatesOfGroup(group);
  const readTemplate = async ({ LaunchTemplateId, LaunchTemplateName }: (typeof used)[number]): Promise<Pages> => {
    const found = await readPages(api, "templates", {
      MaxResults: undefined,
      ...(LaunchTemplateId ? { LaunchTemplateIds: [LaunchTemplateId] } : { LaunchTemplateNames: [LaunchTemplateName] }),
    });
    return /NotFound/.test(found.failure?.code ?? "") ? { responses: [] } : found;
  };
  const launchers = (async (): Promise<Listing[]> => {
    const [configurations, templateCalls] = await Promise.all([
      listEach(
        "launchConfigurations",
        configurationNames.map((wantedName) => ({ LaunchConfigurationNames: [wantedName] })),
        configurationNames,
      ),
      Promise.all(used.map(readTemplate)),
    ]);
    const templates = done(
      listingOf(
        "templates",
        region,
        templateCalls,
        unique(used.flatMap((template) => [template.LaunchTemplateId, template.LaunchTemplateName])),
      ),
    );
    const versions = done(
      await withPinnedVersions(api, listingOf("templateVersions", region, []), templates.items, used, []),
    );
    return [configurations, templates, versions, ...(await readImages(request, [configurations, versions]))];
  })();

  const listings = await Promise.all([
    launchers,
    readNewestActivities(api, name).then((activities) => done(listingOf("activities", region, [activities]))),
    list("policies", { AutoScalingGroupName: name }),
    list("scheduledActions", { AutoScalingGroupName: name }),
    list("keyPairs"),
    list("securityGroups"),
    list("subnets"),
    list("targetGroups"),
    list("instances", { Filters: [RUNNING, filter("tag:aws:autoscaling:groupName", name)] }),
  ]);
  return [groups, listingOf("groupInstances", region, [pages]), ...listings.flat()];
}
