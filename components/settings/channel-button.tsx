"use client";
import { type ReactNode, useState } from "react";
import { SEVERITIES } from "@/lib/model/rules";
import { api } from "../ui/api";
import { DialogButton } from "../ui/dialog";
import { Check, Field, type Fields, Form, Row, Select } from "../ui/form";

const KINDS = [
  ["slack", "Slack"],
  ["email", "Email"],
  ["webhook", "Signed webhook"],
] as const;

function ChannelForm({ close }: { close(): void }): ReactNode {
  const [kind, setKind] = useState("slack");
  const submit = ({ text, list, isOn }: Fields): Promise<void> =>
    api("POST /channels", {
      kind,
      name: text("name"),
      url: text("url"),
      secret: text("secret"),
      from: text("from"),
      to: kind === "email" ? list("to") : undefined,
      accounts: list("accounts"),
      teams: list("teams"),
      minSeverity: text("minSeverity"),
      reminders: isOn("reminders"),
    }).then(close);
  return (
    <Form button="Add the channel" submit={submit}>
      <Row>
        <Field label="Name" name="name" required />
        <Select label="Kind" value={kind} options={KINDS} onChange={({ target }) => setKind(target.value)} />
      </Row>
      <Field
        label={kind === "email" ? "SMTP server" : "Webhook URL"}
        name="url"
        required
        placeholder={kind === "email" ? "smtp://user:password@host:587" : "https://"}
        hint="Stored encrypted, and not shown again."
      />
      {kind === "webhook" && (
        <Field
          label="Signing secret"
          name="secret"
          type="password"
          required
          minLength={16}
          hint="At least 16 characters."
        />
      )}
      {kind === "email" && (
        <Row>
          <Field label="From" name="from" type="email" required />
          <Field label="To" name="to" type="email" multiple required />
        </Row>
      )}
      <Row>
        <Field label="Only these account ids" name="accounts" hint="Separated by commas. Empty means all." />
        <Field label="Only these teams" name="teams" />
        <Select
          label="Lowest severity"
          name="minSeverity"
          defaultValue="low"
          options={SEVERITIES.filter((severity) => severity !== "info")}
        />
      </Row>
      <Check name="reminders" label="Remind when a review is due" />
    </Form>
  );
}

export const ChannelButton = (): ReactNode => (
  <DialogButton button="Add a channel" title="Add an alert channel">
    {(close) => <ChannelForm close={close} />}
  </DialogButton>
);
