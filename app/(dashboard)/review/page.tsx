import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import type { PageProps } from "@/app/search-params";
import { queryOf } from "@/app/search-params";
import { ExportMenu } from "@/components/findings/export-menu";
import { TEAM_FILTER } from "@/components/resources/browser";
import { ReviewQueue } from "@/components/review/queue";
import { SignOffButton } from "@/components/review/sign-off-button";
import { ActionButton } from "@/components/ui/action-button";
import { Filters } from "@/components/ui/filters";
import { Callout, Empty, PageHeader, Section } from "@/components/ui/layout";
import { Sub, Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import { plural, utcMinute } from "@/lib/base/words";
import { ALL_TEAMS, OWN_TEAMS } from "@/lib/model/installation/access";

export const metadata = { title: "Review" };

export default async function ReviewPage(props: PageProps): Promise<ReactNode> {
  const query = await queryOf(props);
  const {
    viewer: { teams },
  } = await signedIn();
  // Someone who sees more than they review starts with what they can sign off.
  const fallback = teams.review?.length && !teams.read ? OWN_TEAMS : undefined;
  const team = query.team ?? fallback;
  const { viewer, read } = await signedIn(team);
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
          <>
            <Filters
              query={team ? { team } : {}}
              filters={[{ ...TEAM_FILTER, any: "All teams", anyValue: fallback && ALL_TEAMS }]}
            />
            {mayReview && signable.length > 0 && (
              <SignOffButton
                className="button primary"
                accounts={signable}
                team={team}
                untouched={untouched}
              >{`Sign off ${plural(signable.length, "account")}`}</SignOffButton>
            )}
          </>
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
        <ReviewQueue groups={groups} team={team} mayReview={mayReview} />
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
