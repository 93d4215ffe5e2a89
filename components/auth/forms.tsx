"use client";
import type { ReactNode } from "react";
import { api } from "../ui/api";
import { Field, Form } from "../ui/form";

export function SignInForm({ next }: { next: string }): ReactNode {
  return (
    <Form
      button="Sign in"
      submit={({ text }) =>
        api("POST /api/auth/sign-in", { email: text("email"), password: text("password") }).then(() => next)
      }
    >
      <Field label="Email" name="email" type="email" autoComplete="username" required />
      <Field label="Password" name="password" type="password" autoComplete="current-password" required />
    </Form>
  );
}

export const SingleSignOn = (): ReactNode => (
  <Form
    button="Continue with single sign-on"
    submit={async () => (await api<{ url: string }>("POST /api/auth/oidc")).url}
  />
);

export function JoinForm({
  secret,
  email,
  button,
}: {
  secret: string;
  email: string | null;
  button: string;
}): ReactNode {
  return (
    <Form
      button={button}
      submit={({ text }) =>
        api("POST /api/auth/join", { secret, email: text("email"), password: text("password") }).then(() => "/")
      }
    >
      <Field
        label="Email"
        name="email"
        type="email"
        autoComplete="username"
        required
        defaultValue={email ?? ""}
        readOnly={email !== null}
      />
      <Field
        label="Password"
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={12}
        required
        hint="At least 12 characters."
      />
    </Form>
  );
}
