import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { ExportMenu } from "@/components/findings/export-menu";
import { PeriodForm } from "@/components/findings/period-form";
import { PageHeader, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { dateOf } from "@/components/ui/time";

export const metadata = { title: "Reports" };

const QUARTER_MS = 90 * 86_400_000;

export default async function ReportsPage(): Promise<ReactNode> {
  const { read } = await signedIn();
  return (
    <>
      <PageHeader title="Reports">
        Each states its scope, its time, the serials of the states, what could not be read, what is ignored, and the
        sign-off.
      </PageHeader>
      <Section title="Open findings, now" actions={<ExportMenu query={{}} />}>
        <p>
          This covers every account. For less, filter the{" "}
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
        actions={<ExportMenu route="/api/v1/reports/readiness" formats={["csv", "xlsx", "json", "pdf"]} query={{}} />}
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
