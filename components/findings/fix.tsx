import type { ReactNode } from "react";
import type { Finding } from "@/lib/model/findings/finding";
import { Code } from "../ui/code";
import { Facts } from "../ui/layout";

const value = (text: string | undefined): ReactNode =>
  text !== undefined && <span className="mono">{text || '""'}</span>;

export function Evidence({ finding: { values, evidence } }: { finding: Finding }): ReactNode {
  return (
    <>
      {Object.values(values).some((each) => each !== undefined) && (
        <Facts
          facts={[
            ["Plan", value(values.plan)],
            ["State", value(values.state)],
            ["AWS", value(values.aws)],
          ]}
        />
      )}
      {evidence.length > 0 && (
        <ul className="list-disc space-y-1 pl-5">
          {[...new Set(evidence)].map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Fix({ finding: { fix, snippet, lastResort } }: { finding: Finding }): ReactNode {
  return (
    <>
      {fix && <p>{fix}</p>}
      {snippet && <Code label="To copy">{snippet}</Code>}
      {lastResort && <Code label="Last resort, if something else is meant to set it">{lastResort}</Code>}
    </>
  );
}
