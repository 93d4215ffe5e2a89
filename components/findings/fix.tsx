import type { ReactNode } from "react";
import type { Finding } from "@/lib/model/findings/finding";
import { positionInWords } from "@/lib/model/terraform/code";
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

/** What `fleetdiff fix` needs to see the finding for itself. */
function fixCommand({ fingerprint, origin, verdict }: Finding): string {
  const more = [origin === "plan" && "--plan plan.json", verdict === "unmanaged" && "--scope account"];
  return ["terraform state pull | fleetdiff fix --code . --state -", ...more, `--only ${fingerprint}`]
    .filter(Boolean)
    .join(" ");
}

export function Fix({ finding }: { finding: Finding }): ReactNode {
  const { fix, snippet, lastResort, location, isFixable } = finding;
  return (
    <>
      {fix && <p>{fix}</p>}
      {location?.url && (
        <p>
          <a href={location.url} target="_blank" rel="noreferrer" className="link mono">
            {positionInWords(location)}
          </a>
        </p>
      )}
      {snippet && <Code label={location ? `To copy, for ${positionInWords(location)}` : "To copy"}>{snippet}</Code>}
      {isFixable && <Code label="Or have it as a patch, in the root module">{fixCommand(finding)}</Code>}
      {lastResort && <Code label="Last resort, if something else is meant to set it">{lastResort}</Code>}
    </>
  );
}
