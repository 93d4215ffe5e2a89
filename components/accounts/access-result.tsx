import type { ReactNode } from "react";
import type { AccessTest } from "@/lib/aws/probe";
import { groupBy } from "@/lib/base/collections";
import { listed } from "@/lib/base/words";
import { Callout } from "../ui/layout";

export function AccessResult({
  test: { account, arn, calls },
  expected,
}: {
  test: AccessTest;
  expected?: string;
}): ReactNode {
  const problems = [
    ...groupBy(
      calls.filter(({ status }) => status !== "allowed"),
      ({ reason }) => reason,
    ),
  ];
  const isOther = expected !== undefined && expected !== account;
  return (
    <Callout tone={isOther ? "error" : problems.length > 0 ? "warning" : "good"}>
      <p className="font-medium">
        Account {account} answered{isOther && `, not ${expected}`}.{" "}
        {calls.filter(({ status }) => status === "allowed").length} of {calls.length} calls were allowed.
      </p>
      <p className="mono">{arn}</p>
      {problems.length > 0 && (
        <ul className="mt-1 list-disc pl-5">
          {problems.map(([reason, failed]) => (
            <li key={reason}>
              {reason} In {listed(failed.map(({ region }) => region))}.
            </li>
          ))}
        </ul>
      )}
    </Callout>
  );
}
