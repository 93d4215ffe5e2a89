"use client";
import { type ReactNode, useState } from "react";
import { LIMITS, refuseOversize } from "@/lib/base/limits";
import type { SourceSummary } from "@/lib/store/states/source-list";
import { ConfirmButton } from "../ui/action-button";
import { ApiError, api } from "../ui/api";
import { DialogButton } from "../ui/dialog";
import { DropZone } from "../ui/drop-zone";
import { Field, Form, Select } from "../ui/form";
import { href } from "../ui/href";
import { Callout } from "../ui/layout";
import { useAction } from "../ui/use-action";

type Source = Pick<SourceSummary, "id" | "name" | "team" | "needsAccount">;

function PlanUpload({ id }: { id: string }): ReactNode {
  const action = useAction();
  const [doubted, setDoubted] = useState<File>();
  const send = (file: File, confirm?: string): Promise<boolean> =>
    action.run(async () => {
      setDoubted(undefined);
      refuseOversize(file.size, LIMITS.fileBytes, file.name);
      const { planId } = await api<{ planId: string }>(
        `POST ${href(`/states/${id}/plans`, { name: file.name.slice(0, 200), confirm })}`,
        file,
      ).catch((error: unknown) => {
        if (error instanceof ApiError && "questions" in error.answer) setDoubted(file);
        throw error;
      });
      return `/plans/${planId}`;
    });
  return (
    <>
      <DropZone
        {...action}
        multiple={false}
        label="Drop the plan here"
        hint={
          <>
            Best from <code>terraform show -json</code>. Plan text, a CI log or Terraform's error text will do.
          </>
        }
        onFiles={([file]) => file && send(file)}
      />
      {action.error && (
        <Callout
          tone="error"
          actions={
            doubted && (
              <button type="button" className="button" onClick={() => send(doubted, "true")}>
                Use it anyway
              </button>
            )
          }
        >
          {action.error}
        </Callout>
      )}
    </>
  );
}

export const PlanButton = ({ source: { id, name } }: { source: Source }): ReactNode => (
  <DialogButton
    button="Add a plan"
    className="button small"
    title={`Check a plan of ${name}`}
    about="fleetdiff says which of its changes are real. The plan expires when the state moves on."
  >
    {() => <PlanUpload id={id} />}
  </DialogButton>
);

export function EditButton({
  source: { id, name, team, needsAccount },
  accounts,
  mayRemove,
}: {
  source: Source;
  accounts: { id: string; name: string }[];
  mayRemove: boolean;
}): ReactNode {
  return (
    <DialogButton button="Edit" className="button small" title={name}>
      {(close) => (
        <>
          <Form
            button="Save"
            submit={({ text }) =>
              api(`PATCH /states/${id}`, { team: text("team") ?? null, account: text("account") }).then(close)
            }
          >
            <Field
              label="Team"
              name="team"
              defaultValue={team ?? ""}
              hint="Its resources and findings are this team's. Without one, they are their account's."
            />
            {needsAccount && (
              <Select
                label="Its account"
                name="account"
                options={accounts.map((account) => [account.id, account.name])}
              />
            )}
          </Form>
          {mayRemove && (
            <div className="border-t pt-3">
              <ConfirmButton
                route={`DELETE /states/${id}`}
                title={`Remove ${name}?`}
                about="Its findings close as out of scope. Terraform and AWS are not touched."
              >
                Remove this state
              </ConfirmButton>
            </div>
          )}
        </>
      )}
    </DialogButton>
  );
}
