"use client";
import type { ReactNode } from "react";
import { api } from "../ui/api";
import { DialogButton } from "../ui/dialog";
import { Field, type Fields, Form, Row } from "../ui/form";

/** Globs are split at spaces, since a comma belongs to {a,b}. */
const globsOf = ({ text }: Fields) => ({
  include: text("include")?.trim().split(/\s+/),
  exclude: text("exclude")?.trim().split(/\s+/),
});

const connect = (kind: string, names: string[], fields: Fields): Promise<unknown> =>
  api("POST /connections", {
    kind,
    ...Object.fromEntries([...names, "team"].map((name) => [name, fields.text(name)])),
    ...globsOf(fields),
  });

const Globs = ({ example }: { example: string }): ReactNode => (
  <Row>
    <Field label="Include" name="include" placeholder={example} hint="Globs, separated by spaces." />
    <Field label="Exclude" name="exclude" />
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

export const ChangeConnectionButton = ({ id, name, kind }: { id: string; name: string; kind: string }): ReactNode => (
  <DialogButton button="Edit" className="button small" title={name} about="What you leave empty stays as it is.">
    {(close) => (
      <Form
        button="Save"
        submit={(fields) =>
          api(`PATCH /connections/${id}`, { token: fields.text("token"), ...globsOf(fields) }).then(close)
        }
      >
        {kind === "hcp" && <Field label="New token" name="token" type="password" />}
        <Globs example="" />
      </Form>
    )}
  </DialogButton>
);
