"use client";
import type { ReactNode } from "react";
import { useState } from "react";
import { listed, plural } from "@/lib/base/words";
import type { ConnectionSummary } from "@/lib/store/states/connections";
import { api } from "../ui/api";
import { DialogButton } from "../ui/dialog";
import { Field, type Fields, Form, Row } from "../ui/form";
import { Callout } from "../ui/layout";

/** Globs are split at spaces, since a comma belongs to {a,b}. */
const globsOf = ({ text }: Fields) => ({
  include: text("include")?.match(/\S+/g) ?? [],
  exclude: text("exclude")?.match(/\S+/g) ?? [],
});

const connect = (kind: string, names: string[], fields: Fields): Promise<unknown> =>
  api("POST /connections", {
    kind,
    ...Object.fromEntries([...names, "team"].map((name) => [name, fields.text(name)])),
    ...globsOf(fields),
  });

type Saved = Pick<ConnectionSummary, "include" | "exclude">;

const Globs = ({ example, include, exclude }: Saved & { example: string }): ReactNode => (
  <Row>
    <Field
      label="Include"
      name="include"
      defaultValue={include?.join(" ")}
      placeholder={example}
      hint="Globs, separated by spaces."
    />
    <Field label="Exclude" name="exclude" defaultValue={exclude?.join(" ")} />
  </Row>
);

export const BucketButton = (): ReactNode => (
  <DialogButton
    button="Connect S3"
    title="Read states from an S3 bucket"
    about="It needs s3:ListBucket and s3:GetObject, and kms:Decrypt if a KMS key encrypts the bucket. Workspaces and Terragrunt layouts are found by themselves."
  >
    {(close) => (
      <Form
        button="Connect"
        submit={(fields) =>
          connect("s3", ["bucket", "region", "prefix", "lockTable", "profile", "roleArn", "externalId"], fields).then(
            close,
          )
        }
      >
        <Row>
          <Field label="Bucket" name="bucket" required />
          <Field label="Region" name="region" placeholder="eu-west-1" />
          <Field label="Key prefix" name="prefix" />
          <Field label="Lock table" name="lockTable" hint="If DynamoDB locks the states. Needs dynamodb:GetItem." />
          <Field label="Team" name="team" />
        </Row>
        <Globs example="**/*.tfstate env:/**" />
        <Field
          label="Role ARN"
          name="roleArn"
          hint="Optional, like the two below. Without them the server's own credentials are used."
        />
        <Row>
          <Field label="External id" name="externalId" />
          <Field label="Profile" name="profile" />
        </Row>
      </Form>
    )}
  </DialogButton>
);

export const WorkspacesButton = (): ReactNode => (
  <DialogButton
    button="Connect HCP Terraform"
    title="Read states from HCP Terraform or Terraform Enterprise"
    about="The token must be allowed to read state versions. It is stored encrypted, and not shown again."
  >
    {(close) => (
      <Form button="Connect" submit={(fields) => connect("hcp", ["url", "organization", "token"], fields).then(close)}>
        <Row>
          <Field label="Address" name="url" type="url" required defaultValue="https://app.terraform.io" />
          <Field label="Organization" name="organization" required />
          <Field label="Token" name="token" type="password" required />
          <Field label="Team" name="team" />
        </Row>
        <Globs example="prod-*" />
      </Form>
    )}
  </DialogButton>
);

type Edited = Saved & Pick<ConnectionSummary, "id" | "name" | "kind">;

function ChangeForm({ id, kind, include, exclude, close }: Edited & { close(): void }): ReactNode {
  const [dropped, setDropped] = useState<string[]>([]);
  async function save(fields: Fields): Promise<void> {
    const changes = { token: fields.text("token"), ...globsOf(fields) };
    const preview = await api<{ dropped: string[] }>(`POST /connections/${id}/previews`, changes);
    if (preview.dropped.some((name) => !dropped.includes(name))) return setDropped(preview.dropped);
    await api(`PATCH /connections/${id}`, changes);
    close();
  }
  return (
    <Form
      button={dropped.length > 0 ? `Drop ${plural(dropped.length, "state")} and save` : "Save"}
      submit={save}
      onChange={() => setDropped([])}
    >
      {kind === "hcp" && (
        <Field label="New token" name="token" type="password" hint="Leave it empty to keep the present one." />
      )}
      <Globs example="" include={include} exclude={exclude} />
      {dropped.length > 0 && (
        <Callout tone="warning">
          These globs leave out {listed(dropped, 10)}. Their findings would close without being resolved.
        </Callout>
      )}
    </Form>
  );
}

export const ChangeConnectionButton = (connection: Edited): ReactNode => (
  <DialogButton
    button="Edit"
    className="button small"
    title={connection.name}
    about="Without include globs, every state is read."
  >
    {(close) => <ChangeForm {...connection} close={close} />}
  </DialogButton>
);
