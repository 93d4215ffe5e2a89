import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import type { PageProps } from "@/app/search-params";
import { queryOf } from "@/app/search-params";
import { Badge } from "@/components/ui/badge";
import { Field } from "@/components/ui/form";
import { resourceHref } from "@/components/ui/href";
import { Nothing, PageHeader, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { capitalised, idsIn, plural } from "@/lib/base/words";
import type { Usage } from "@/lib/model/findings/usage";

export const metadata = { title: "What uses it" };

const MOST_SHOWN = 200;

function Answer({
  usage: { id, status, users, doubts },
  accountNames,
}: {
  usage: Usage;
  accountNames: Map<string | undefined, string>;
}): ReactNode {
  const hint =
    users.length > 0 &&
    `${plural(users.length, "group or fleet", "groups or fleets")} would stop launching without it.`;
  return (
    <Section
      flush
      hint={hint}
      title={
        <>
          <span className="mono mr-2">{id}</span>
          <Badge status={status} />
        </>
      }
    >
      {users.length > 0 && (
        <Table
          label={`Users of ${id}`}
          rows={users.slice(0, MOST_SHOWN)}
          keyOf={({ account, key }) => account + key}
          columns={[
            {
              title: "Group or fleet",
              cell: ({ account = "", key, name }) => (
                <Link href={resourceHref(account, key)} className="link">
                  {name}
                </Link>
              ),
            },
            { title: "Account", cell: ({ account, region }) => `${accountNames.get(account)} · ${region}` },
            {
              title: "Needs it as",
              cell: ({ noun, through }) => `${capitalised(noun)}${through ? `, through ${through}` : ""}`,
            },
          ]}
        />
      )}
      {status === "unused" && (
        <Nothing>
          No Auto Scaling group or spot fleet needs it. Other services, and instances that are in neither, were not
          looked at.
        </Nothing>
      )}
      {doubts.length > 0 && (
        <Nothing>
          {users.length > 0 ? "There may be more." : "fleetdiff cannot tell."} {doubts.join(" ")}
        </Nothing>
      )}
    </Section>
  );
}

export default async function UsesPage(props: PageProps): Promise<ReactNode> {
  const { viewer, read } = await signedIn();
  const { id = "" } = await queryOf(props);
  const ids = idsIn(id).slice(0, 50);
  const [usages, accounts] = await Promise.all([ids.length > 0 ? read.findUsages(ids) : [], read.accountNames()]);
  const accountNames = new Map<string | undefined, string>(accounts.map((account) => [account.id, account.name]));
  return (
    <>
      <PageHeader
        above={
          <Link href="/readiness" className="link">
            Readiness
          </Link>
        }
        title="What uses it?"
      >
        What would stop launching if it were deleted, as of each account's last snapshot. Pinned versions, overrides and
        parameters are followed.{viewer.teams.read && " Only your teams' resources are named."}
      </PageHeader>
      <form key={id} className="flex max-w-3xl items-start gap-3">
        <div className="flex-1">
          <Field
            label="Ids"
            name="id"
            required
            defaultValue={id}
            hint="Images, snapshots, keys, security groups, subnets, profiles or roles, with spaces between them. A template's version is lt-…:3."
          />
        </div>
        <button type="submit" className="button primary mt-6">
          Look up
        </button>
      </form>
      {usages.map((usage) => (
        <Answer key={usage.id} usage={usage} accountNames={accountNames} />
      ))}
    </>
  );
}
