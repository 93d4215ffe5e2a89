import type { ReactNode } from "react";
import type { Fields } from "@/components/ui/form";
import { Field, Row, Select } from "@/components/ui/form";

const HIDDEN = "Stored encrypted, and not shown again.";

const MailFields = (): ReactNode => (
  <Row>
    <Field label="Mail server" name="host" required placeholder="smtp.example.com" />
    <Field label="Port" name="port" type="number" min={1} max={65_535} placeholder="587, or 465 with TLS" />
    <Field label="User" name="user" />
    <Field label="Password" name="password" type="password" hint={HIDDEN} />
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

const PagerFields = (): ReactNode => (
  <Row>
    <Field
      label="Integration key"
      name="routingKey"
      type="password"
      required
      hint={`Of an Events API v2 integration. ${HIDDEN}`}
    />
    <Field
      label="Events URL"
      name="url"
      placeholder="https://events.pagerduty.com/v2/enqueue"
      hint="In the EU service region, the host is events.eu.pagerduty.com."
    />
  </Row>
);

export function AddressFields({ kind }: { kind: string }): ReactNode {
  if (kind === "email") return <MailFields />;
  if (kind === "pagerduty") return <PagerFields />;
  const origin = kind === "teams" ? "From a Teams workflow that posts to a channel when it receives a request. " : "";
  return (
    <>
      <Field label="Webhook URL" name="url" required placeholder="https://" hint={origin + HIDDEN} />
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
    </>
  );
}

const TEXTS = ["url", "secret", "routingKey", "host", "security", "user", "password", "from"];

export const addressIn = (kind: string, { text, list }: Fields): object => ({
  kind,
  ...Object.fromEntries(TEXTS.map((name) => [name, text(name)])),
  port: Number(text("port")) || undefined,
  to: kind === "email" ? list("to") : undefined,
});
