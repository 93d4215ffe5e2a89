import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import type { PageProps } from "@/app/search-params";
import { queryOf } from "@/app/search-params";
import { ExportMenu } from "@/components/findings/export-menu";
import { PeriodForm } from "@/components/findings/period-form";
import { TEAM_FILTER } from "@/components/resources/browser";
import { Filters } from "@/components/ui/filters";
import { PageHeader, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { dateOf } from "@/components/ui/time";

export const metadata = { title: "Reports" };

const QUARTER_MS = 90 * 86_400_000;

export default async function ReportsPage(props: PageProps): Promise<ReactNode> {
  const query = await queryOf(props);
  const { team } = query;
  const { read } = await signedIn(team);
  return (
    <>
      <PageHeader title="Reports" actions={<Filters query={query} filters={[{ ...TEAM_FILTER, any: "All teams" }]} />}>
        Each states its scope, its time, the serials of the states, what could not be read, what is ignored, and the
        sign-off.
      </PageHeader>
      <Section title="Open findings, now" actions={<ExportMenu query={{ team }} />}>
        <p>
          This covers {team ? "the chosen team" : "all that you can see"}. For less, filter the{" "}
          <Link href="/findings" className="link">
            findings
          </Link>{" "}
          and export that view. For an earlier day, export from an account's snapshots, or from a sign-off in the{" "}
          <Link href="/review" className="link">
            review
          </Link>
          .
        </p>
      </Section>
      <Section
        title="Readiness, now"
        actions={
          <ExportMenu route="/api/v1/reports/readiness" formats={["csv", "xlsx", "json", "pdf"]} query={{ team }} />
        }
      >
        <p>
          Whether the next instance of each group and fleet will launch, with each check as passed, failed or not made.
        </p>
      </Section>
      <Section
        title="A period, for an auditor"
        hint="Accounts and states covered, scans run and missed, findings opened and closed, time to repair, exceptions and sign-offs."
      >
        <PeriodForm
          team={team}
          accounts={await read.accountNames()}
          from={dateOf(new Date(Date.now() - QUARTER_MS))}
          to={dateOf(new Date())}
        />
      </Section>
      <Section title="For programs">
        <p>
          The{" "}
          <a href="/api/v1/openapi.json" className="link">
            OpenAPI document
          </a>{" "}
          describes the API, and{" "}
          <a href="/api/v1/reports/schema.json" className="link">
            this schema
          </a>{" "}
          the JSON report.
        </p>
      </Section>
    </>
  );
}
