import * as z from "zod/mini";
import { extended, groupBy } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { recordOf } from "@/lib/base/values";
import type { Listing } from "@/lib/model/aws/inventory";
import type { Lookup, Lookups } from "@/lib/model/aws/lookups";
import { GONE, itemOf } from "@/lib/model/aws/lookups";
import type { Collector, ItemOf, ListingDefinition, Pages } from "../listing";
import { defineListing, digestUserData, isNotFound, maybeText, optional, ownNameIn, parentIn } from "../listing";
import { mappingSchema } from "../shapes";
import { fleets, isLiveFleet, templatesOfFleet } from "./fleets";
import { groups, templatesOfGroup } from "./groups";
import type { Template } from "./templates";
import { templates } from "./templates";

const schema = z.object({
  LaunchTemplateId: z.string(),
  VersionNumber: z.number(),
  LaunchTemplateData: z.object({ ImageId: maybeText, BlockDeviceMappings: optional(z.array(mappingSchema)) }),
});
export type TemplateVersion = ItemOf<typeof schema> & { LaunchTemplateData: Attributes };

export const templateVersions: ListingDefinition<TemplateVersion> = defineListing({
  kind: "templateVersions",
  noun: "launch template versions",
  service: "ec2",
  call: "DescribeLaunchTemplateVersions",
  optionalInput: { MaxResults: 200, IncludeManagedResources: true },
  probe: { Versions: ["$Latest"] },
  key: "LaunchTemplateVersions",
  schema,
  keep: ({ DefaultVersion: _moves, ...version }) =>
    extended(version, { LaunchTemplateData: digestUserData(recordOf(version.LaunchTemplateData)) }),
  id: (version) => `${version.LaunchTemplateId}:${version.VersionNumber}`,
  use: "needed",
  holdsUserData: true,
  read: readVersions,
  readMore: readMoreVersions,
  saved: {
    file: "versions",
    lines: `rm -f versions-*.json
for id in $(named '"lt-[0-9a-f]*"' templates.json); do
  save "versions-$id" ec2 describe-launch-template-versions --launch-template-id "$id" --page-size 200
done`,
  },
});

/** One unknown number fails the whole call, so then each is asked for alone. */
async function readNumbered(from: Collector, LaunchTemplateId: string, Versions: string[]): Promise<Pages[]> {
  const pages = await from.call(templateVersions, { LaunchTemplateId, Versions });
  if (!isNotFound(pages)) return [pages];
  if (Versions.length === 1) return [];
  return (await Promise.all(Versions.map((version) => readNumbered(from, LaunchTemplateId, [version])))).flat();
}

/** As `id:number`: each template's latest and default version, and those that something is pinned to. */
async function versionsInUse(from: Collector): Promise<string[]> {
  const wanted = new Set<string>();
  const ids = new Map<string | undefined, string>();
  for (const template of (await from.listing(templates)).items) {
    const id = template.LaunchTemplateId;
    ids.set(id, id).set(template.LaunchTemplateName, id);
    // A version made between the two listings is the latest by one and absent from the other.
    wanted.add(`${id}:${template.LatestVersionNumber}`).add(`${id}:${template.DefaultVersionNumber}`);
  }
  const named = [
    ...(await from.listing(groups)).items.flatMap(templatesOfGroup),
    ...(await from.listing(fleets)).items.filter(isLiveFleet).flatMap(templatesOfFleet),
    ...from.wanted.templateVersions,
  ];
  for (const { LaunchTemplateId, LaunchTemplateName, Version = "" } of named) {
    const id = ids.get(LaunchTemplateId ?? LaunchTemplateName);
    if (id && /^[1-9]\d{0,8}$/.test(Version)) wanted.add(`${id}:${Version}`);
  }
  return [...wanted].sort();
}

/** One call gives the latest and default versions of the region. Pinned ones cost a call for each template. */
async function readVersions(from: Collector): Promise<Listing<TemplateVersion>> {
  const current = from.gather(templateVersions, [
    await from.call(templateVersions, { Versions: ["$Latest", "$Default"] }),
  ]);
  const wanted = await versionsInUse(from);
  if (current.status !== "whole") return { ...current, asked: wanted };

  // A version cannot change, but it can be deleted, and nothing else shows that. So every scan asks for it.
  const have = new Set(current.items.map(templateVersions.id));
  const others = wanted.filter((key) => !have.has(key));
  const pinned = from.gather(templateVersions, await readPinned(from, others), wanted);
  return { ...pinned, items: [...current.items, ...pinned.items] };
}

async function readPinned(from: Collector, keys: string[]): Promise<Pages[]> {
  const byTemplate = [...groupBy(keys, parentIn)];
  return (await Promise.all(byTemplate.map(([id, same]) => readNumbered(from, id, same.map(ownNameIn))))).flat();
}

/** EC2 Fleets and node groups are read later, and can be pinned to further versions. */
async function readMoreVersions(
  from: Collector,
  soFar: Listing<TemplateVersion>,
  keys: string[],
): Promise<Listing<TemplateVersion>> {
  // Further answers do not make up for what it lacks.
  if (soFar.status !== "whole") return soFar;
  const asked = new Set(soFar.asked);
  const fresh = keys.filter((key) => !asked.has(key));
  const reads = [...groupBy(fresh, parentIn).values()].map(async (same) => ({
    same,
    calls: await readPinned(from, same),
  }));
  // One template's failure leaves only its own versions unread.
  const answered = (await Promise.all(reads)).filter(({ calls }) => calls.every(({ failure }) => !failure));
  const more = from.gather(
    templateVersions,
    answered.flatMap(({ calls }) => calls),
    [...asked, ...answered.flatMap(({ same }) => same)],
  );
  return more.status === "whole" ? { ...more, items: [...soFar.items, ...more.items] } : soFar;
}

export function versionNumberOf(
  template: Pick<Template, "LatestVersionNumber" | "DefaultVersionNumber">,
  version: string | undefined,
): number {
  if (!version || version === "$Default") return template.DefaultVersionNumber;
  return version === "$Latest" ? template.LatestVersionNumber : Number(version);
}

export function findVersion(aws: Lookups, template: Template, version: string | undefined): Lookup<TemplateVersion> {
  const number = versionNumberOf(template, version);
  if (!(number <= template.LatestVersionNumber)) return GONE;
  const idOf = (each: number): string => `${template.LaunchTemplateId}:${each}`;
  const found = aws.find(templateVersions, idOf(number));
  if (found.status !== "gone") return found;
  // The latest and the default version always exist, so a listing that lacks one is not whole for this template.
  const mustExist = [template.LatestVersionNumber, template.DefaultVersionNumber];
  const wasAskedAlone = aws.wasAsked(templateVersions, idOf(number)) && !mustExist.includes(number);
  if (wasAskedAlone || mustExist.every((each) => itemOf(aws.find(templateVersions, idOf(each))))) return GONE;
  const reason = `The versions of ${template.LaunchTemplateName} were not all listed (${templateVersions.action}).`;
  return { status: "unread", listing: templateVersions, reason };
}
