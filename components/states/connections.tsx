import type { ReactNode } from "react";
import { listed, plural } from "@/lib/base/words";
import type { Viewer } from "@/lib/model/installation/access";
import type { ConnectionSummary } from "@/lib/store/states/connections";
import { ActionButton, ConfirmButton } from "../ui/action-button";
import { Nothing, Section } from "../ui/layout";
import { Sub, Table } from "../ui/table";
import { Ago } from "../ui/time";
import { BucketButton, ChangeConnectionButton, WorkspacesButton } from "./connection-dialogs";

export function Connections({
  connections,
  viewer: { permissions },
}: {
  connections: ConnectionSummary[];
  viewer: Viewer;
}): ReactNode {
  const isAdmin = permissions.includes("admin");
  const actions = ({ id, name, kind, include, exclude }: ConnectionSummary): ReactNode => (
    <span className="inline-flex items-start gap-1.5">
      <ActionButton route={`POST /connections/${id}/syncs`} className="button small">
        Read now
      </ActionButton>
      {isAdmin && <ChangeConnectionButton id={id} name={name} kind={kind} include={include} exclude={exclude} />}
      {isAdmin && (
        <ConfirmButton
          route={`DELETE /connections/${id}`}
          title={`Remove ${name}?`}
          about="Its states are removed from fleetdiff, and their findings close without being resolved."
        >
          Remove
        </ConfirmButton>
      )}
    </span>
  );
  return (
    <Section
      flush
      title="Backends"
      hint="Read before every scan, and at least once an hour."
      actions={
        isAdmin && (
          <>
            <BucketButton />
            <WorkspacesButton />
          </>
        )
      }
    >
      {connections.length === 0 ? (
        <Nothing>
          None is connected. A pipeline can also send its state with <code>fleetdiff push</code>.
        </Nothing>
      ) : (
        <Table
          label="Backends"
          rows={connections}
          keyOf={({ id }) => id}
          columns={[
            {
              title: "Backend",
              cell: ({ name, kind, error, skipped, skippedExamples, include = [], exclude = [] }) => (
                <>
                  <span className="font-medium">{name}</span>
                  <Sub>{kind === "s3" ? "S3" : "HCP Terraform"}</Sub>
                  {include.length > 0 && <Sub>Includes {include.join(" ")}</Sub>}
                  {exclude.length > 0 && <Sub>Excludes {exclude.join(" ")}</Sub>}
                  {skipped > 0 && (
                    <Sub>
                      {plural(
                        skipped,
                        kind === "s3" ? "key matches" : "workspace matches",
                        kind === "s3" ? "keys match" : "workspaces match",
                      )}{" "}
                      no include glob, such as {listed(skippedExamples)}.
                    </Sub>
                  )}
                  {error && <div className="text-xs text-drift">{error}</div>}
                </>
              ),
            },
            { title: "States", width: "7rem", cell: ({ states }) => states },
            { title: "Last tried", width: "9rem", cell: ({ syncedAt }) => <Ago time={syncedAt} /> },
            permissions.includes("scan") && { title: "Actions", bare: true, width: "15rem", cell: actions },
          ]}
        />
      )}
    </Section>
  );
}
