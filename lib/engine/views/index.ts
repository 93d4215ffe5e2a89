import { append, groupBy, unique } from "@/lib/base/collections";
import { textOf } from "@/lib/base/values";
import type { Finding } from "@/lib/model/findings/finding";
import { type ChainLink, linksBelow, type ResourceView } from "@/lib/model/findings/views";
import { type Context, examine } from "../context";
import { tagsOf } from "../draft";
import { maskOf, secretsOf } from "../masking";
import { ownerOf } from "../owners";
import type { Subject } from "../subject";
import { chainOf } from "./chain";
import { disksOf } from "./disks";
import { rowsOf } from "./rows";

/** `findings` are worst first. A fault further down the chain is another's finding, but must not leave this green. */
function statusOf(
  subject: Subject,
  findings: Finding[],
  links: ChainLink[],
  owner: string | undefined,
): ResourceView["status"] {
  const worst = findings.find(({ verdict }) => verdict !== "notice")?.verdict;
  if (!worst && !subject.workspace) return owner ? "other-owner" : "unclaimed";
  if (links.some(({ status }) => status === "broken")) return "broken";
  return worst ?? (links.some(({ status }) => status === "unknown") ? "unknown" : "in-sync");
}

function viewOf(context: Context, subject: Subject, findings: Finding[]): ResourceView {
  const examined = examine(context, subject);
  const { key, type, name, awsId, region, workspace, live, stored, change } = subject;
  const owner = ownerOf(context, subject);
  const chain = chainOf(examined);
  const said = {
    tags: tagsOf(subject),
    uses: unique(linksBelow(chain).map((link) => link.name)),
    rows: rowsOf(examined),
    disks: disksOf(examined),
    chain,
  };
  return {
    key,
    type,
    name,
    awsId,
    region,
    owner,
    arn: live?.arn ?? textOf(stored?.attributes.arn),
    address: workspace && subject.address,
    state: workspace?.state.name,
    status: statusOf(subject, findings, linksBelow(chain), owner),
    planned: change !== undefined && change.action !== "no-op",
    usedBy: [],
    ...maskOf(secretsOf(context, key))(said),
  };
}

/** Every resource of the account as the dashboard shows it, in or out of the findings' scope. */
export function viewsOf(context: Context, findings: Finding[]): ResourceView[] {
  const byResource = groupBy(findings, (finding) => finding.resourceKey);
  const views = [...context.byKey].flatMap(([key, claims]) => {
    const subject = claims.find((claim) => !claim.stored?.deposed) ?? claims[0];
    return subject ? viewOf(context, subject, byResource.get(key) ?? []) : [];
  });
  const users = new Map<string, ResourceView["usedBy"]>();
  for (const { key, name, chain } of views)
    for (const used of unique(linksBelow(chain).map((link) => link.resourceKey))) append(users, used, { key, name });
  for (const view of views) view.usedBy = users.get(view.key) ?? [];
  return views;
}
