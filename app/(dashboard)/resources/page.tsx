import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { filterOf, type PageProps, queryOf } from "@/app/search-params";
import { ResourceBrowser } from "@/components/resources/browser";
import { PageHeader } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { resourceFilter } from "@/lib/model/installation/filters";

export const metadata = { title: "Resources" };

export default async function ResourcesPage(props: PageProps): Promise<ReactNode> {
  const query = await queryOf(props);
  const { read } = await signedIn(query.team);
  const [resources, accounts] = await Promise.all([
    read.listResources(filterOf(resourceFilter, query)),
    read.accountNames(),
  ]);
  return (
    <>
      <PageHeader title="Resources">
        Everything in the accounts and their states. Before you delete an image, key or role, ask{" "}
        <Link href="/uses" className="link">
          what uses it
        </Link>
        .
      </PageHeader>
      <ResourceBrowser resources={resources} accounts={accounts} path="/resources" query={query} />
    </>
  );
}
