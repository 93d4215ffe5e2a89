import type { ReactNode } from "react";
import { runtime } from "@/app/runtime";
import { type PageProps, queryOf } from "@/app/search-params";
import { SignInForm, SingleSignOn } from "@/components/auth/forms";
import { Callout, PageHeader } from "@/components/ui/layout";

export const metadata = { title: "Sign in" };

export default async function LoginPage(props: PageProps): Promise<ReactNode> {
  const { next = "/", error } = await queryOf(props);
  const { hasUsers, hasOidc } = await runtime().signInOptions();
  if (!hasUsers)
    return (
      <PageHeader title="No admin yet">
        Open the one-time link that <code>fleetdiff serve</code> printed in its terminal. Each start prints a new one
        until it is used.
      </PageHeader>
    );
  return (
    <>
      <PageHeader title="Sign in" />
      {error && (
        <Callout tone="error">
          {error === "not_invited"
            ? "Nobody has invited that address, or your identity provider has not verified it. Ask an admin."
            : "Single sign-on did not succeed. Try again, or ask an admin."}
        </Callout>
      )}
      <SignInForm next={/^\/(?![/\\])[!-~]*$/.test(next) ? next : "/"} />
      {hasOidc && (
        <div className="border-t pt-4">
          <SingleSignOn />
        </div>
      )}
      <p className="text-xs text-muted">
        Lost your password? An admin can invite you again. An admin's own is reset with <code>fleetdiff recover</code>.
      </p>
    </>
  );
}
