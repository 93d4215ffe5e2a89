import { byText, groupBy, pick, unique } from "@/lib/base/collections";
import { textOf } from "@/lib/base/values";
import { consoleUrlOf } from "@/lib/catalog/resource-type";
import type { Finding } from "@/lib/model/findings/finding";
import { fold } from "@/lib/model/findings/outcome";
import type { Readiness, ResourceView } from "@/lib/model/findings/views";
import { linksBelow } from "@/lib/model/findings/views";
import type { Comparison } from "../comparison";
import { comparisonOf } from "../comparison";
import type { Estate } from "../estate";
import { tagsOf } from "../findings";
import type { Mask } from "../masking";
import { maskedTags, maskOf, secretsOf } from "../masking";
import { ownerOf } from "../owners";
import type { Resource } from "../resource";
import type { CheckRow, Table } from "../table";
import { reportedAs, rowsOfLaunch } from "../table";
import { chainOf } from "./chain";
import { diskTablesOf } from "./disks";
import { behaviourOf, scalingOf } from "./parts";
import { readinessOf } from "./readiness";
import { rowsOf } from "./rows";

/** Its own rows, and those on its next launch: a fault further down the chain must not leave it green. */
function rowsBearingOn(table: Table, resource: Resource): CheckRow[] {
  const counts = (row: CheckRow): boolean =>
    row.result.origin !== "plan" &&
    reportedAs(row).verdict !== "notice" &&
    !(row.result.outcome === "failed" && row.result.unreported);
  const ofOthers = rowsOfLaunch(table, resource).filter(({ subject }) => subject.key !== resource.key);
  return table.about(resource.key).concat(ofOthers).filter(counts);
}

/** `findings` are worst first. */
function statusOfResource(
  { estate, resource }: Comparison,
  findings: Finding[],
  rows: CheckRow[],
  owner: string | undefined,
): ResourceView["status"] {
  const worst = findings.find(({ verdict }) => verdict !== "notice")?.verdict;
  if (!worst && !resource.workspace) return owner ? "other-owner" : "unclaimed";
  if (!worst && !estate.judges(resource.type)) return "not-checked";
  if (rows.some((row) => row.result.outcome === "failed" && reportedAs(row).verdict === "broken")) return "broken";
  return worst ?? (fold(rows.map(({ result }) => result)) === "not-read" ? "unknown" : "in-sync");
}

/** A name that is masked can no longer be found, so anything of its kind may be it. */
function withDoubtsAboutSecrets(readiness: Readiness | undefined, mask: Mask): Readiness | undefined {
  const hidden = unique(readiness?.needs.filter(({ names: [id] }) => mask(id) !== id).map(({ noun }) => noun) ?? []);
  const doubts = hidden.map((noun) => ({ noun, reason: `Its ${noun} is sensitive, so its name is not stored.` }));
  return readiness && doubts.length > 0 ? { ...readiness, doubts: [...readiness.doubts, ...doubts] } : readiness;
}

function viewOf(estate: Estate, table: Table, resource: Resource, findings: Finding[]): ResourceView {
  const comparison = comparisonOf(estate, resource);
  const { key, type, name, awsId, region, live, stored, change, definition } = resource;
  const owner = ownerOf(estate, resource);
  const claimant = estate.claimantOf(key);
  const parent = estate.parentOf(resource);
  const chain = chainOf(comparison, table);
  const mask = maskOf(secretsOf(estate, key));
  const checkRows = rowsBearingOn(table, resource);

  return {
    key,
    type,
    name,
    awsId,
    region,
    owner,
    arn: live?.arn ?? textOf(stored?.attributes.arn),
    consoleUrl: consoleUrlOf(definition, region, awsId),
    address: claimant && resource.address,
    state: claimant?.state.name,
    status: statusOfResource(comparison, findings, checkRows, owner),
    planned: change !== undefined && change.action !== "no-op",
    usedBy: [],
    parent: parent && pick(parent, "key", "name"),
    tags: maskedTags(tagsOf(resource), mask),
    ...mask({
      unknowns: unique(checkRows.map(({ result }) => (result.outcome === "unknown" ? result.reason : undefined))),
      uses: unique(linksBelow(chain).map((link) => link.name)),
      rows: rowsOf(comparison),
      disks: diskTablesOf(comparison),
      behaviour: behaviourOf(comparison),
      scaling: scalingOf(comparison),
      chain,
      readiness: withDoubtsAboutSecrets(readinessOf(comparison, table), mask),
    }),
  };
}

/** Resources as the dashboard shows them, in or out of the findings' scope. The table must hold them all. */
export function viewsOf(estate: Estate, table: Table, findings: Finding[]): ResourceView[] {
  const byResource = groupBy(findings, (finding) => finding.resourceKey);
  const views = new Map(
    estate
      .distinct()
      .map((resource) => [resource.key, viewOf(estate, table, resource, byResource.get(resource.key) ?? [])]),
  );
  for (const view of views.values()) {
    for (const used of unique(linksBelow(view.chain).map((link) => link.resourceKey)))
      views.get(used)?.usedBy.push(pick(view, "key", "name"));
    if (view.parent)
      views.get(view.parent.key)?.scaling?.parts.push(pick(view, "key", "type", "name", "status", "behaviour"));
  }
  for (const { scaling } of views.values()) scaling?.parts.sort((a, b) => byText(a.key, b.key));
  return [...views.values()];
}
