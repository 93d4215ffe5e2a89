"use client";
import type { ReactNode } from "react";
import { href } from "@/components/ui/href";
import { plural } from "@/lib/base/words";
import { api } from "../ui/api";
import { DialogButton } from "../ui/dialog";
import { Field, Form } from "../ui/form";

interface Props {
  accounts: { account: string; evaluation: number }[];
  /** Open findings that nobody acknowledged, snoozed or ignored. */
  untouched: number;
  /** Whose part of each account was shown. */
  team?: string;
  className?: string;
  children: string;
}

export function SignOffButton({ accounts, team, untouched, className, children }: Props): ReactNode {
  const warning = untouched > 0 ? ` ${plural(untouched, "finding")} had no decision, and will stay open.` : "";
  return (
    <DialogButton
      button={children}
      className={className}
      title={`Sign off ${plural(accounts.length, "account")}`}
      about={`Your name and the time are kept with the snapshot as evidence, and the next review starts from here.${warning}`}
    >
      {(close) => (
        <Form
          button="Sign off"
          submit={({ text }) =>
            api(`POST ${href("/sign-offs", { team })}`, {
              accounts: accounts.map(({ account, evaluation }) => ({ account, evaluation })),
              comment: text("comment"),
            }).then(close)
          }
        >
          <Field label="Comment" name="comment" />
        </Form>
      )}
    </DialogButton>
  );
}
