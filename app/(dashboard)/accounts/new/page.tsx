import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { AccountForm } from "@/components/accounts/account-form";
import { Policy } from "@/components/accounts/policy";
import { AdminsOnly } from "@/components/settings/admins-only";
import { PageHeader, Section, WithAside } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";

export const metadata = { title: "Add an account" };

export default async function NewAccountPage(): Promise<ReactNode> {
  const { read, admin } = await signedIn();
  return (
    <>
      <PageHeader
        title="Add an account"
        actions={
          admin && (
            <Link href="/accounts/import" className="button">
              Import an organization
            </Link>
          )
        }
      >
        fleetdiff never writes to AWS, and stores no AWS keys.
      </PageHeader>
      {admin ? (
        <WithAside aside={<Policy policyAs={read.policyAs} />}>
          <Section title="Account">
            <AccountForm />
          </Section>
        </WithAside>
      ) : (
        <AdminsOnly />
      )}
    </>
  );
}
