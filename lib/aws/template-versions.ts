import pLimit from "p-limit";
import { append, unique } from "@/lib/base/collections";
import { type Items, idOf, type Listing, type TemplateSpecification } from "@/lib/model/aws/inventory";
import type { RegionApi } from "./calls";
import { listingOf, type Pages, readPages } from "./paging";

type Version = Items["templateVersions"];
const isNotFound = (pages: Pages): boolean => /NotFound/.test(pages.failure?.code ?? "");

/** One unknown number fails the whole call, so then each is asked for alone. */
async function readNumbered(api: RegionApi, LaunchTemplateId: string, Versions: string[]): Promise<Pages[]> {
  const pages = await readPages(api, "templateVersions", { LaunchTemplateId, Versions });
  if (!isNotFound(pages)) return [pages];
  const calls: Pages[] = [];
  if (Versions.length > 1)
    for (const version of Versions) calls.push(...(await readNumbered(api, LaunchTemplateId, [version])));
  return calls;
}

/** Adds the numbered versions in use to the latest and default ones, which one regional call has already given. */
export async function withPinnedVersions(
  api: RegionApi,
  current: Listing<"templateVersions">,
  templates: Items["templates"][],
  used: TemplateSpecification[],
  remembered: Version[],
): Promise<Listing<"templateVersions">> {
  const byReference = new Map(
    templates.flatMap(
      (template) =>
        [
          [template.LaunchTemplateId, template],
          [template.LaunchTemplateName, template],
        ] as const,
    ),
  );
  const wanted = unique([
    // A version made between the two listings is the latest by one and absent from the other.
    ...templates.flatMap(({ LaunchTemplateId: id, LatestVersionNumber, DefaultVersionNumber }) => [
      `${id}:${LatestVersionNumber}`,
      `${id}:${DefaultVersionNumber}`,
    ]),
    ...used.map(({ LaunchTemplateId, LaunchTemplateName, Version = "" }) => {
      const template = byReference.get(LaunchTemplateId ?? LaunchTemplateName ?? "");
      return template && /^\d+$/.test(Version) ? `${template.LaunchTemplateId}:${Version}` : undefined;
    }),
  ]);
  if (current.status !== "whole") return { ...current, asked: wanted.sort() };

  const have = new Set(current.items.map((version) => idOf("templateVersions", version)));
  const memory = new Map(remembered.map((version) => [idOf("templateVersions", version), version]));
  const recalled: Version[] = [];
  const toFetch = new Map<string, string[]>();
  for (const key of wanted.filter((id) => !have.has(id))) {
    const [id = "", number = ""] = key.split(":");
    const known = memory.get(key);
    if (known) recalled.push(known);
    else append(toFetch, id, number);
  }
  const calls = await pLimit(8).map([...toFetch], ([id, numbers]) => readNumbered(api, id, numbers));
  const pinned = listingOf("templateVersions", current.region, calls.flat(), wanted);
  return { ...pinned, items: [...current.items, ...recalled, ...pinned.items] };
}
