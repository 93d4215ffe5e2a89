import type { ReactNode } from "react";
import { plural } from "@/lib/base/words";
import type { LaunchCheck } from "@/lib/model/findings/views";
import { Badge } from "../ui/badge";

const CheckLine = ({ check: { title, status, notes } }: { check: LaunchCheck }): ReactNode => (
  <li className="flex gap-3">
    <span className="w-22 shrink-0">
      <Badge status={status} />
    </span>
    <div className="min-w-0">
      {title}
      {notes.slice(0, 5).map((note) => (
        <p key={note} className="text-muted">
          {note}
        </p>
      ))}
    </div>
  </li>
);

const CheckList = ({ checks }: { checks: LaunchCheck[] }): ReactNode => (
  <ul className="flex flex-col gap-1.5">
    {checks.map((check) => (
      <CheckLine key={check.title} check={check} />
    ))}
  </ul>
);

/** What failed or warns is in view. The rest is one click away. */
export function Checks({ checks }: { checks: LaunchCheck[] }): ReactNode {
  const pressing = checks.filter(({ status }) => status === "failed" || status === "warning");
  const others = checks.filter((check) => !pressing.includes(check));
  const notMade = others.filter(({ status }) => status === "not-made").length;
  return (
    <div className="flex flex-col gap-1.5">
      {pressing.length > 0 && <CheckList checks={pressing} />}
      {others.length > 0 && (
        <details>
          <summary className="text-muted">
            {plural(others.length - notMade, "check")} passed{notMade > 0 && `, ${notMade} not made`}
          </summary>
          <div className="mt-2">
            <CheckList checks={others} />
          </div>
        </details>
      )}
    </div>
  );
}
