import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { filterOf, type PageProps, queryOf } from "@/app/search-params";
import { FindingBrowser } from "@/components/findings/browser";
import { ExportMenu } from "@/components/findings/export-menu";
import { Empty, PageHeader } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { findingFilter } from "@/lib/model/installation/filters";

export const metadata = { title: "Findings" };

export default async function FindingsPage(props: PageProps): Promise<ReactNode> {
  const { read } = await signedIn();
  const query = await queryOf(props);
  const filter = filterOf(findingFilter, query);
  const [findings, accounts] = await Promise.all([read.listFindings(filter), read.accountNames()]);
  return (
    <>
      <PageHeader title="Findings" actions={<ExportMenu query={filter} />}>
        Worst first, across all accounts.
      </PageHeader>
      <FindingBrowser
        findings={findings}
        accounts={accounts}
        path="/findings"
        query={query}
        empty={
          <Empty
            title="No open findings"
            actions={
              <Link href="/" className="button">
                Go to the overview
              </Link>
            }
          >
            The overview says whether every account was read and has its states.
          </Empty>
        }
      />
    </>
  );
}
