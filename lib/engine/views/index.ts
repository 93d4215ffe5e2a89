import { append, byText, groupBy, pick, remembered, unique } from "@/lib/base/collections";
import { digestOf } from "@/lib/base/digests";
import { textOf } from "@/lib/base/values";
import { REFERS_TO } from "@/lib/catalog/referents";
import { consoleUrlOf } from "@/lib/catalog/resource-type";
import type { Finding } from "@/lib/model/findings/finding";
import type { Outline } from "@/lib/model/findings/memo";
import type { ChainLink, Readiness, ResourceView } from "@/lib/model/findings/views";
import { linksBelow } from "@/lib/model/findings/views";
import type { Comparison } from "../comparison";
import { comparisonOf, unreadPartsOf } from "../comparison";
import type { Estate } from "../estate";
import { tagsOf } from "../findings";
import type { Mask } from "../masking";
import { maskedTags, maskOf, secretsOf } from "../masking";
import type { Memory } from "../memory/memory";
import { ownerOf } from "../owners";
import type { Resource } from "../resource";
import { isLauncher } from "../resource";
import { chainOf } from "./chain";
import { diskTablesOf } from "./disks";
import { behaviourOf, scalingOf } from "./parts";
import { readinessOf } from "./readiness";
import { rowsOf } from "./rows";

/** `findings` are worst first. A fault further down the chain is another's finding, but must not leave this green. */
function statusOfResource(
  { estate, resource }: Comparison,
  findings: Finding[],
  links: ChainLink[],
  owner: string | undefined,
  isBlocked: boolean,
): ResourceView["status"] {
  const worst = findings.find(({ verdict }) => verdict !== "notice")?.verdict;
  if (!worst && !resource.workspace) return owner ? "other-owner" : "unclaimed";
  if (isBlocked) return "broken";
  if (worst) return worst;
  if (!estate.judges(resource.type) || whyNotCompared(estate, resource).length > 0) return "not-checked";
  return links.some(({ status }) => status === "unknown") ? "unknown" : "in-sync";
}

function whyNotCompared(estate: Estate, resource: Resource): string[] {
  const { presence, definition } = resource;
  if (!definition.isAddedLater) return [];
  return "reason" in presence ? [presence.reason] : unique(unreadPartsOf(estate, resource).map(({ reason }) => reason));
}

/** A name that is masked can no longer be found, so anything of its kind may be it. */
function withDoubtsAboutSecrets(readiness: Readiness | undefined, mask: Mask): Readiness | undefined {
  const hidden = unique(readiness?.needs.filter(({ names: [id] }) => mask(id) !== id).map(({ noun }) => noun) ?? []);
  const doubts = hidden.map((noun) => ({ noun, reason: `Its ${noun} is sensitive, so its name is not stored.` }));
  return readiness && { ...readiness, doubts: [...readiness.doubts, ...doubts] };
}

function viewOf(estate: Estate, resource: Resource, findings: Finding[], isBlocked: boolean): ResourceView {
  const comparison = comparisonOf(estate, resource);
  const { key, type, name, awsId, region, workspace, live, stored, change, definition } = resource;
  const owner = ownerOf(estate, resource);
  const parent = estate.parentOf(resource);
  const chain = chainOf(comparison);
  const mask = maskOf(secretsOf(estate, key));
  // What is only not checked leaves the status alone, so only references count here.
  const references = linksBelow(chain).filter(({ noun }) => REFERENCE_NOUNS.has(noun));

  return {
    key,
    type,
    name,
    awsId,
    region,
    owner,
    arn: live?.arn ?? textOf(stored?.attributes.arn),
    consoleUrl: consoleUrlOf(definition, region, awsId),
    address: workspace && resource.address,
    state: workspace?.state.name,
    status: statusOfResource(
      comparison,
      findings,
      references,
      owner,
      isBlocked || references.some(({ status }) => status === "broken"),
    ),
    planned: change !== undefined && change.action !== "no-op",
    usedBy: [],
    unknowns: [
      ...findings.filter(({ obstacle }) => obstacle).map(({ summary }) => summary),
      ...whyNotCompared(estate, resource),
    ],
    parent: parent && pick(parent, "key", "name"),
    tags: maskedTags(tagsOf(resource), mask),
    ...mask({
      uses: unique(linksBelow(chain).map((link) => link.name)),
      rows: rowsOf(comparison),
      disks: diskTablesOf(comparison),
      behaviour: behaviourOf(comparison),
      scaling: scalingOf(comparison),
      chain,
      readiness: withDoubtsAboutSecrets(readinessOf(comparison), mask),
    }),
  };
}

const REFERENCE_NOUNS = new Set(Object.values(REFERS_TO).map(({ noun }) => noun));

function outlineOf(view: ResourceView): Outline {
  const { name, chain, parent } = view;
  return {
    name,
    uses: unique(linksBelow(chain).map((link) => link.resourceKey)),
    part: parent && { of: parent.key, shown: pick(view, "key", "type", "name", "status", "behaviour") },
  };
}

type Around = Pick<ResourceView, "usedBy"> & { parts: NonNullable<Outline["part"]>["shown"][] };

/** What each view shows of other resources. */
function aroundAmong(outlines: Map<string, Outline>): (key: string) => Around {
  const [users, parts] = [new Map<string, Around["usedBy"]>(), new Map<string, Around["parts"]>()];
  for (const [key, { name, uses, part }] of outlines) {
    for (const used of uses) append(users, used, { key, name });
    if (part) append(parts, part.of, part.shown);
  }
  return (key) => ({
    usedBy: users.get(key) ?? [],
    parts: (parts.get(key) ?? []).sort((a, b) => byText(a.key, b.key)),
  });
}

/** Resources as the dashboard shows them, in or out of the findings' scope: all but those known to be as they were. */
export function viewsOf(estate: Estate, findings: Finding[], memory: Memory): ResourceView[] {
  const byResource = groupBy(findings, (finding) => finding.resourceKey);
  const standing = findings.filter(({ verdict, origin }) => verdict === "broken" && origin === "live");
  const blocked = new Set(standing.flatMap(({ region = "", affects }) => affects.map((name) => `${region} ${name}`)));
  const isBlocked = (resource: Resource): boolean =>
    isLauncher(resource) && blocked.has(`${resource.region} ${resource.name}`);

  const views = new Map<string, ResourceView>();
  const freshViewOf = (resource: Resource): ResourceView =>
    remembered(views, resource.key, () =>
      memory.tracing(resource.key, () =>
        viewOf(estate, resource, byResource.get(resource.key) ?? [], isBlocked(resource)),
      ),
    );

  const resources = estate.keys.flatMap((key) => estate.resourceAt(key) ?? []);
  const outlines = new Map<string, Outline>();
  for (const resource of resources) {
    const isQuiet = !byResource.has(resource.key) && !isBlocked(resource);
    if (!isQuiet) memory.forget(resource.key);
    const recalled = isQuiet ? memory.recall(resource.key)?.outline : undefined;
    outlines.set(resource.key, recalled ?? outlineOf(freshViewOf(resource)));
  }

  const aroundOf = aroundAmong(outlines);
  for (const resource of resources) {
    const { key } = resource;
    const { usedBy, parts } = aroundOf(key);
    const around = usedBy.length + parts.length > 0 ? digestOf([usedBy, parts]) : 0;
    if (!views.has(key) && memory.recall(key)?.around === around) continue;
    const view = freshViewOf(resource);
    view.usedBy = usedBy;
    if (view.scaling) view.scaling.parts = parts;
    memory.keep(key, { outline: outlines.get(key), around });
  }
  return [...views.values()];
}
