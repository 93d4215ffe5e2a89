import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { ExportMenu } from "@/components/findings/export-menu";
import { ReviewQueue } from "@/components/review/queue";
import { SignOffButton } from "@/components/review/sign-off-button";
import { ActionButton } from "@/components/ui/action-button";
import { Callout, Empty, PageHeader, Section } from "@/components/ui/layout";
import { Sub, Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import { plural, utcMinute } from "@/lib/base/words";

export const metadata = { title: "Review" };

export default async function ReviewPage(): Promise<ReactNode> {
  const { viewer, read } = await signedIn();
  const [{ groups, moreAccounts, quiet, goneStates }, signOffs] = await Promise.all([
    read.reviewQueue(),
    read.listSignOffs(),
  ]);
  const mayReview = viewer.permissions.includes("review");
  const signable = [...groups.map(({ account, evaluation }) => ({ account, evaluation })), ...quiet];
  const untouched = groups.reduce(
    (sum, { items, total }) => sum + total - items.filter(({ status, review }) => status !== "open" || review).length,
    0,
  );
  return (
    <>
      <PageHeader
        title="Review"
        actions={
          mayReview &&
          signable.length > 0 && (
            <SignOffButton
              className="button primary"
              accounts={signable}
              untouched={untouched}
            >{`Sign off ${plural(signable.length, "account")}`}</SignOffButton>
          )
        }
      >
        What is new, changed, resolved or closed since the last sign-off.
        {quiet.length > 0 &&
          ` ${plural(quiet.length, "account has", "accounts have")} a new snapshot with nothing new in it.`}
      </PageHeader>
      {goneStates.map(({ id, name, goneAt }) => (
        <Callout
          key={id}
          tone="warning"
          actions={
            mayReview && (
              <ActionButton route={`POST /states/${id}/acceptances`} className="button small">
                Accept
              </ActionButton>
            )
          }
        >
          The state <span className="mono">{name}</span> left its backend <Ago time={goneAt} />. Its findings stay open
          until it is restored or you accept that it is gone. Accepting closes them, and resolves none.
        </Callout>
      ))}
      {groups.length > 0 ? (
        <ReviewQueue groups={groups} mayReview={mayReview} />
      ) : (
        <Empty title={goneStates.length > 0 ? "No finding to review" : "Nothing to review"}>
          No finding has appeared, changed or been resolved since the last sign-off.
        </Empty>
      )}
      {moreAccounts > 0 && (
        <Callout>{plural(moreAccounts, "more account")} will appear as these are signed off.</Callout>
      )}
      {signOffs.length > 0 && (
        <Section flush title="Last sign-offs">
          <Table
            label="Sign-offs"
            rows={signOffs}
            keyOf={({ id }) => id}
            columns={[
              {
                title: "Account",
                cell: ({ account, snapshotSeq, open }) => (
                  <>
                    <span className="font-medium">{account.name}</span>
                    <Sub>
                      snapshot {snapshotSeq} · {plural(open, "open finding")}
                    </Sub>
                  </>
                ),
              },
              {
                title: "By",
                cell: ({ by, at }) => (
                  <>
                    {by}
                    <Sub>{utcMinute(at)}</Sub>
                  </>
                ),
              },
              { title: "Comment", cell: ({ comment }) => comment },
              {
                title: "Evidence",
                bare: true,
                width: "7rem",
                cell: ({ id }) => <ExportMenu small query={{ signOff: id }} />,
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}
