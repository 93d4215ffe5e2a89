import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { type PageProps, pageOf, queryOf } from "@/app/search-params";
import { AdminsOnly } from "@/components/settings/admins-only";
import { Section } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { utcMinute } from "@/lib/base/words";

export default async function AuditPage(props: PageProps): Promise<ReactNode> {
  const { admin } = await signedIn();
  if (!admin) return <AdminsOnly />;
  const query = await queryOf(props);
  const entries = await admin.listAudit(pageOf(query));
  return (
    <Section
      flush
      title="Audit log"
      hint="Every change, sign-in, refused token, backup and restore. An entry left as started is under way, or was cut off."
    >
      <Table
        label="Audit log"
        rows={entries.items}
        keyOf={({ id }) => id}
        columns={[
          { title: "When", width: "12rem", cell: ({ at }) => utcMinute(at) },
          { title: "Who", width: "20%", cell: ({ actor }) => actor },
          {
            title: "What",
            cell: ({ action, target, detail }) => (
              <>
                {action}
                {target && (
                  <>
                    : <span className="font-medium">{target}</span>
                  </>
                )}
                <div className="font-mono text-xs text-muted">{detail}</div>
              </>
            ),
          },
          {
            title: "Outcome",
            width: "6.5rem",
            cell: ({ outcome }) => <span className={outcome === "done" ? "" : "text-drift"}>{outcome}</span>,
          },
        ]}
      />
      <Pager of={entries} path="/settings/audit" query={query} />
    </Section>
  );
}
