"use client";
import { type ReactNode, useState } from "react";
import { SEVERITIES } from "@/lib/model/findings/verdicts";
import { api } from "../ui/api";
import { DialogButton } from "../ui/dialog";
import { Check, Field, type Fields, Form, Row, Select } from "../ui/form";

const KINDS = [
  ["slack", "Slack"],
  ["email", "Email"],
  ["webhook", "Signed webhook"],
] as const;

const MailFields = (): ReactNode => (
  <Row>
    <Field label="Mail server" name="host" required placeholder="smtp.example.com" />
    <Field label="Port" name="port" type="number" min={1} max={65_535} placeholder="587, or 465 with TLS" />
    <Field label="User" name="user" />
    <Field label="Password" name="password" type="password" hint="Stored encrypted, and not shown again." />
    <Field label="From" name="from" type="email" required />
    <Field label="To" name="to" type="email" multiple required hint="Separated by commas." />
    <Select
      label="Encryption"
      name="security"
      options={[
        ["starttls", "STARTTLS"],
        ["tls", "TLS from the start"],
        ["none", "None, and no password"],
      ]}
    />
  </Row>
);

function ChannelForm({ close }: { close(): void }): ReactNode {
  const [kind, setKind] = useState("slack");
  const submit = ({ text, list, isOn }: Fields): Promise<void> =>
    api("POST /channels", {
      kind,
      name: text("name"),
      url: text("url"),
      secret: text("secret"),
      host: text("host"),
      port: Number(text("port")) || undefined,
      security: text("security"),
      user: text("user"),
      password: text("password"),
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
      {kind === "email" ? (
        <MailFields />
      ) : (
        <Field
          label="Webhook URL"
          name="url"
          required
          placeholder="https://"
          hint="Stored encrypted, and not shown again."
        />
      )}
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
