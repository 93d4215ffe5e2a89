import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { Totals } from "@/lib/store/accounts/overview";
import { ActionButton } from "../ui/action-button";
import { Section } from "../ui/layout";
import { Link } from "../ui/link";

export function FirstRun({
  totals: { accounts, live, samples, scanned, states },
  isAdmin,
  firstAccount,
}: {
  firstAccount?: string;
  totals: Totals;
  isAdmin: boolean;
}): ReactNode {
  const steps = [
    {
      isDone: accounts > samples,
      title: "Add an AWS account",
      about: "fleetdiff only reads. Use its own credentials, a profile or a role, or upload what the AWS CLI printed.",
      action: isAdmin ? (
        <Link href="/accounts/new" className="button primary">
          Add an account
        </Link>
      ) : (
        "Ask an admin."
      ),
    },
    {
      isDone: scanned > 0,
      title: live > 0 || accounts === 0 ? "Scan it" : "Import what the AWS CLI printed",
      about: "A snapshot lists its groups, fleets and launch templates, and what they refer to.",
      action:
        isAdmin &&
        (live > 0 ? (
          <ActionButton route="POST /scans" className="button primary">
            Scan now
          </ActionButton>
        ) : (
          <Link href={`/accounts/${firstAccount}/snapshots`} className="button primary">
            Import AWS CLI output
          </Link>
        )),
    },
    {
      isDone: states > 0,
      title: "Give it a Terraform state",
      about: "Upload one, or connect S3 or HCP Terraform. The findings follow by themselves.",
      action: (
        <Link href="/states" className="button primary">
          Add a state
        </Link>
      ),
    },
  ];
  const next = steps.find(({ isDone }) => !isDone);
  if (!next) return null;
  return (
    <Section
      flush
      title="Three steps to your first finding"
      actions={isAdmin && accounts === 0 && <ActionButton route="POST /samples">Try with sample data</ActionButton>}
    >
      <ol className="grid grid-cols-1 max-md:divide-y md:grid-cols-3 md:divide-x">
        {steps.map((step, at) => (
          <li key={step.title} className="flex gap-3 p-4">
            <span
              className={`tinted grid size-6 shrink-0 place-items-center rounded-full text-xs font-semibold ${step.isDone ? "text-good" : step === next ? "text-accent" : "text-muted"}`}
            >
              {step.isDone ? <Check role="img" aria-label="done" className="size-3.5" /> : at + 1}
            </span>
            <div className="flex flex-col items-start gap-1">
              <h3 className="font-semibold">{step.title}</h3>
              <p className="text-muted">{step.about}</p>
              {step === next && <div className="mt-2">{step.action}</div>}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
