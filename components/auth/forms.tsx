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

export const SingleSignOn = ({ secret }: { secret?: string }): ReactNode => (
  <Form
    button="Continue with single sign-on"
    submit={async () => (await api<{ url: string }>("POST /api/auth/oidc", { secret })).url}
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

export const PasswordForm = (): ReactNode => (
  <Form
    className="flex max-w-sm flex-col gap-3"
    button="Change the password"
    done="Changed."
    submit={({ text }) =>
      api("POST /api/auth/password", { currentPassword: text("current"), newPassword: text("new") })
    }
  >
    <Field label="Current password" name="current" type="password" autoComplete="current-password" required />
    <Field
      label="New password"
      name="new"
      type="password"
      autoComplete="new-password"
      minLength={12}
      required
      hint="At least 12 characters."
    />
  </Form>
);
