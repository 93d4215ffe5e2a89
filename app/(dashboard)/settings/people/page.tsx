import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { InviteButton, RoleSelect } from "@/components/settings/access-dialogs";
import { AdminsOnly } from "@/components/settings/admins-only";
import { ActionButton } from "@/components/ui/action-button";
import { Section } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { Ago, dateOf } from "@/components/ui/time";

export default async function PeoplePage(): Promise<ReactNode> {
  const { admin } = await signedIn();
  if (!admin) return <AdminsOnly />;
  const [people, invitations] = await Promise.all([admin.listPeople(), admin.listInvitations()]);
  return (
    <>
      <Section
        flush
        title="People"
        hint="Viewers see and export. Reviewers also upload, scan, review and sign off. Admins also set things up."
        actions={<InviteButton />}
      >
        <Table
          label="People"
          rows={people}
          keyOf={({ id }) => id}
          columns={[
            { title: "Person", cell: ({ email }) => <span className="font-medium">{email}</span> },
            { title: "Joined", width: "9rem", cell: ({ createdAt }) => dateOf(createdAt) },
            {
              title: "Role",
              width: "13rem",
              cell: ({ id, email, role }) => <RoleSelect id={id} email={email} current={role} />,
            },
          ]}
        />
      </Section>
      {invitations.length > 0 && (
        <Section flush title="Invited">
          <Table
            label="Invitations"
            rows={invitations}
            keyOf={({ id }) => id}
            columns={[
              { title: "Person", cell: ({ email }) => email },
              { title: "Role", width: "9rem", cell: ({ role }) => role },
              { title: "Expires", width: "9rem", cell: ({ expiresAt }) => <Ago time={expiresAt} /> },
              {
                title: "Actions",
                bare: true,
                width: "7rem",
                cell: ({ id }) => (
                  <ActionButton route={`DELETE /invitations/${id}`} className="button small danger">
                    Revoke
                  </ActionButton>
                ),
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}
