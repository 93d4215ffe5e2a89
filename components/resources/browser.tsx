import type { ReactNode } from "react";
import { RESOURCE_STATUSES } from "@/lib/model/installation/filters";
import type { ResourceSummary } from "@/lib/store/snapshots/resources";
import type { Page } from "@/lib/store/store";
import { TypeName } from "../shell/vocabulary";
import { Badge, statusLabel } from "../ui/badge";
import { type Filter, Filters } from "../ui/filters";
import { resourceHref } from "../ui/href";
import { Empty } from "../ui/layout";
import { Link } from "../ui/link";
import { Pager } from "../ui/pager";
import { Sub, Table } from "../ui/table";

type Accounts = { id: string; name: string }[];

export const TEAM_FILTER: Filter = { name: "team", label: "Team", options: "teams" };
export const TYPE_FILTER: Filter = { name: "type", label: "Type", options: "types" };
export const PLACE_FILTERS: Filter[] = [
  { name: "region", label: "Region" },
  { name: "state", label: "State" },
  { name: "tag", label: "Tag" },
];
export const accountChoice = (accounts: Accounts | undefined): Filter[] =>
  accounts
    ? [TEAM_FILTER, { name: "account", label: "Account", options: accounts.map(({ id, name }) => [id, name]) }]
    : [];

export function ResourceBrowser({
  resources,
  path,
  query,
  accounts,
}: {
  resources: Page<ResourceSummary>;
  path: string;
  query: Record<string, string>;
  accounts?: Accounts;
}): ReactNode {
  const status: Filter = {
    name: "status",
    label: "Verdict",
    options: RESOURCE_STATUSES.map((each) => [each, statusLabel(each)]),
  };
  return (
    <>
      <Filters
        query={query}
        filters={[
          { name: "q", label: "Address, name, ARN, image or profile" },
          ...accountChoice(accounts),
          status,
          TYPE_FILTER,
          ...PLACE_FILTERS,
        ]}
      />
      {resources.total === 0 ? (
        <Empty title={Object.keys(query).length > 0 ? "No resource matches these filters" : "No resources yet"}>
          Groups, fleets, instances and what they launch from appear here after a scan.
        </Empty>
      ) : (
        <div className="card">
          <Table
            label="Resources"
            rows={resources.items}
            keyOf={({ accountId, key }) => accountId + key}
            columns={[
              {
                title: "Resource",
                cell: ({ accountId, key, name, address, matched }) => (
                  <>
                    <Link href={resourceHref(accountId, key)} className="font-medium hover:underline">
                      {name}
                    </Link>
                    <Sub>
                      {address}
                      {matched && <div>matches {matched}</div>}
                    </Sub>
                  </>
                ),
              },
              { title: "Verdict", width: "8rem", cell: (row) => <Badge status={row.status} /> },
              { title: "Type", width: "11rem", cell: ({ type }) => <TypeName type={type} /> },
              {
                title: accounts ? "Account" : "Region",
                width: "15%",
                cell: ({ accountName, region }) =>
                  accounts ? (
                    <>
                      <div className="line-clamp-2" title={accountName}>
                        {accountName}
                      </div>
                      <Sub>{region}</Sub>
                    </>
                  ) : (
                    region
                  ),
              },
              {
                title: "State",
                width: "21%",
                cell: ({ stateName }) =>
                  stateName && (
                    <span className="line-clamp-3 text-muted" title={stateName}>
                      {stateName}
                    </span>
                  ),
              },
            ]}
          />
          <Pager of={resources} path={path} query={query} />
        </div>
      )}
    </>
  );
}
