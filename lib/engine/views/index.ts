import { append, byText, groupBy, pick, unique } from "@/lib/base/collections";
import { textOf } from "@/lib/base/values";
import { REFERS_TO } from "@/lib/catalog/referents";
import { consoleUrlOf } from "@/lib/catalog/resource-type";
import type { Finding } from "@/lib/model/findings/finding";
import type { ChainLink, Readiness, ResourceView } from "@/lib/model/findings/views";
import { linksBelow } from "@/lib/model/findings/views";
import type { Comparison } from "../comparison";
import { comparisonOf, unreadPartsOf } from "../comparison";
import type { Estate } from "../estate";
import { tagsOf } from "../findings";
import type { Mask } from "../masking";
import { maskedTags, maskOf, secretsOf } from "../masking";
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

function viewOf(estate: Estate, resource: Resource, findings: Finding[], blocked: Set<string>): ResourceView {
  const comparison = comparisonOf(estate, resource);
  const { key, type, name, awsId, region, workspace, live, stored, change, definition } = resource;
  const owner = ownerOf(estate, resource);
  const parent = estate.parentOf(resource);
  const chain = chainOf(comparison);
  const mask = maskOf(secretsOf(estate, key));
  // What is only not checked leaves the status alone, so only references count here.
  const references = linksBelow(chain).filter(({ noun }) => REFERENCE_NOUNS.has(noun));
  const isBlocked = blocked.has(`${region} ${name}`) && isLauncher(resource);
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

/** Every resource of the account as the dashboard shows it, in or out of the findings' scope. */
export function viewsOf(estate: Estate, findings: Finding[]): ResourceView[] {
  const byResource = groupBy(findings, (finding) => finding.resourceKey);
  const standing = findings.filter(({ verdict, origin }) => verdict === "broken" && origin === "live");
  const blocked = new Set(standing.flatMap(({ region = "", affects }) => affects.map((name) => `${region} ${name}`)));
  const views = [...estate.byKey.keys()].flatMap((key) => {
    const resource = estate.resourceAt(key);
    return resource ? viewOf(estate, resource, byResource.get(key) ?? [], blocked) : [];
  });
  const users = new Map<string, ResourceView["usedBy"]>();
  for (const { key, name, chain } of views)
    for (const used of unique(linksBelow(chain).map((link) => link.resourceKey))) append(users, used, { key, name });
  const parts = groupBy(views, ({ parent }) => parent?.key);
  for (const view of views) {
    view.usedBy = users.get(view.key) ?? [];
    const own = (parts.get(view.key) ?? []).sort((a, b) => byText(a.key, b.key));
    if (view.scaling) view.scaling.parts = own.map((part) => pick(part, "key", "type", "name", "status", "behaviour"));
  }
  return views;
}
