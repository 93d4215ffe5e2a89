import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { OrganizationForm } from "@/components/accounts/organization-form";
import { Policy } from "@/components/accounts/policy";
import { AdminsOnly } from "@/components/settings/admins-only";
import { PageHeader, Section, WithAside } from "@/components/ui/layout";

export const metadata = { title: "Import an organization" };

export default async function ImportPage(): Promise<ReactNode> {
  const { read, admin } = await signedIn();
  return (
    <>
      <PageHeader title="Import an organization">
        Create the role in each account first, for example with a StackSet. Importing again adds the new accounts.
      </PageHeader>
      {admin ? (
        <WithAside aside={<Policy policyAs={read.policyAs} />}>
          <Section title="AWS Organization">
            <OrganizationForm />
          </Section>
        </WithAside>
      ) : (
        <AdminsOnly />
      )}
    </>
  );
}
