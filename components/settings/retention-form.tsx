"use client";
import type { ReactNode } from "react";
import type { Settings } from "@/lib/store/settings";
import { api } from "../ui/api";
import { Field, Form } from "../ui/form";

const FIELDS: [keyof Settings, string, string][] = [
  [
    "snapshotDays",
    "Days to keep snapshots",
    "The last snapshot, signed ones and those that open findings need are kept longer.",
  ],
  [
    "evidenceMonths",
    "Months to keep evidence",
    "Sign-offs with their snapshots, closed findings, the record of scans and the audit log.",
  ],
  ["reviewDays", "Days between reviews", "When channels that want it are reminded."],
];

export function RetentionForm({ settings }: { settings: Settings }): ReactNode {
  return (
    <Form
      className="flex max-w-xl flex-col gap-3"
      button="Save"
      done="Saved."
      submit={({ text }) =>
        api("PUT /settings", Object.fromEntries(FIELDS.map(([name]) => [name, Number(text(name))])))
      }
    >
      {FIELDS.map(([name, label, hint]) => (
        <Field
          key={name}
          name={name}
          label={label}
          hint={hint}
          type="number"
          min={1}
          required
          defaultValue={settings[name]}
        />
      ))}
    </Form>
  );
}
