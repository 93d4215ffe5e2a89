import { groupBy } from "@/lib/base/collections";
import type { Reference } from "@/lib/catalog/references";
import { referencesOf } from "@/lib/catalog/references";
import type { Estate } from "../estate";
import type { Resource, Target } from "../resource";
import { groupKeysBehind } from "../resource";
import type { Launch, Source } from "./graph";
import { isOverridden } from "./graph";

/** A reference, with the template or launch configuration that holds it. */
export interface Followed {
  reference: Reference;
  source?: Source;
}

/** What the launches really use: the launcher's references, and its templates' where no override takes their place. */
export function referencesInUse(estate: Estate, launcher: Resource): Followed[] {
  const own = referencesOf(launcher.definition.fields, estate.graph.attributesOf(launcher) ?? {});
  const followed: Followed[] = own.map((reference) => ({ reference }));
  for (const [source, launches] of groupBy(estate.graph.launchesOf(launcher), ({ source }) => source)) {
    if (!source) continue;
    for (const reference of referencesOf(source.resource.definition.fields, source.attributes))
      if (launches.some((launch) => !isOverridden(launch, reference))) followed.push({ reference, source });
  }
  return followed;
}

/** With those of the groups that EKS made for a node group, which are what really launches. */
export const waysOf = ({ graph }: Estate, launcher: Target): Launch[] =>
  graph.launchesOf(launcher).concat(...groupKeysBehind(launcher).map((key) => graph.launchesOf({ key })));
