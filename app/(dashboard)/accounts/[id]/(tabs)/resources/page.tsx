import type { ReactNode } from "react";
import { currentAccount, signedIn } from "@/app/runtime";
import { filterOf, type PageProps, queryOf } from "@/app/search-params";
import { ResourceBrowser } from "@/components/resources/browser";
import { resourceFilter } from "@/lib/model/installation/filters";

export default async function AccountResourcesPage(props: PageProps): Promise<ReactNode> {
  const { read } = await signedIn();
  const { id } = await currentAccount((await props.params).id);
  const query = await queryOf(props);
  return (
    <ResourceBrowser
      resources={await read.listResources({ ...filterOf(resourceFilter, query), account: id })}
      path={`/accounts/${id}/resources`}
      query={query}
    />
  );
}
