import type { ReactNode } from "react";
import { currentTotals, signedIn } from "@/app/runtime";
import { filterOf, type PageProps, queryOf } from "@/app/search-params";
import { AccountTable } from "@/components/accounts/account-table";
import { FirstRun } from "@/components/accounts/first-run";
import { TrendChart } from "@/components/accounts/trend-chart";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Filters } from "@/components/ui/filters";
import { href } from "@/components/ui/href";
import { Callout, Nothing, PageHeader, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { listed, plural } from "@/lib/base/words";
import type { Counts } from "@/lib/model/findings/finding";
import { alarmsIn } from "@/lib/model/findings/report";
import { VERDICTS } from "@/lib/model/findings/verdicts";
import { accountFilter } from "@/lib/model/installation/filters";

export const metadata = { title: "Overview" };

function Tiles({ counts }: { counts: Counts }): ReactNode {
  return (
    <div className="grid grid-cols-3 gap-2 sm:grid-cols-4 xl:grid-cols-7">
      {VERDICTS.filter((verdict) => verdict !== "notice").map((verdict) => (
        <Link
          key={verdict}
          href={href("/findings", { verdict })}
          className="card flex flex-col items-start gap-1 p-2 hover:border-edge sm:px-3"
        >
          <span className={`text-2xl font-semibold tabular-nums ${counts[verdict] ? "" : "text-muted"}`}>
            {(counts[verdict] ?? 0).toLocaleString("en-US")}
          </span>
          <Badge status={verdict} />
        </Link>
      ))}
    </div>
  );
}

export default async function OverviewPage(props: PageProps): Promise<ReactNode> {
  const { viewer, read } = await signedIn();
  const query = await queryOf(props);
  const filter = filterOf(accountFilter, query);
  const [totals, accounts, trend, failing] = await Promise.all([
    currentTotals(),
    read.listAccounts(filter),
    read.getTrend(),
    read.failingChannels(),
  ]);
  const isAdmin = viewer.permissions.includes("admin");
  if (totals.accounts === 0)
    return (
      <>
        <PageHeader title="Welcome to fleetdiff">
          It compares your AWS fleets with Terraform, and shows real drift, references that stop the next launch, and
          plan changes that are not real.
        </PageHeader>
        <FirstRun totals={totals} isAdmin={isAdmin} />
      </>
    );
  const counts: Counts = trend.at(-1) ?? {};
  return (
    <>
      <PageHeader
        title="Overview"
        actions={
          <>
            {viewer.permissions.includes("scan") && totals.scanned > 0 && (
              <ActionButton route="POST /scans">Scan all</ActionButton>
            )}
            {isAdmin && (
              <Link href="/accounts/new" className="button">
                Add account
              </Link>
            )}
          </>
        }
      >
        {plural(alarmsIn(counts), "open finding")} in {plural(totals.accounts, "account")}.
        {totals.incomplete > 0 && (
          <span className="font-medium text-drift">
            {" "}
            The picture of {plural(totals.incomplete, "account")} is stale or incomplete.
          </span>
        )}
      </PageHeader>
      {failing.length > 0 && (
        <Callout
          tone="warning"
          actions={
            isAdmin && (
              <Link href="/settings/alerts" className="button small">
                See why
              </Link>
            )
          }
        >
          Alerts are not getting through to {listed(failing.map(({ name }) => name))}.
        </Callout>
      )}
      {totals.samples > 0 && (
        <Callout
          actions={
            isAdmin && (
              <ActionButton route="DELETE /samples" className="button small">
                Remove the sample data
              </ActionButton>
            )
          }
        >
          Accounts marked as samples are made up. Their findings come from the real rules.
        </Callout>
      )}
      {totals.accounts > totals.samples && <FirstRun totals={totals} isAdmin={isAdmin} />}
      <Tiles counts={counts} />
      {trend.length > 1 && (
        <Section title="Open findings, day by day">
          <TrendChart trend={trend} />
        </Section>
      )}
      <Section
        flush
        title="Accounts"
        actions={<Filters query={query} filters={[{ name: "q", label: "Name, id or team" }]} />}
      >
        {accounts.total === 0 ? (
          <Nothing>No account matches.</Nothing>
        ) : (
          <AccountTable accounts={accounts.items} filter={filter} />
        )}
        <Pager of={accounts} path="/" query={query} />
      </Section>
    </>
  );
}
