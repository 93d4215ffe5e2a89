import type { ReactNode } from "react";
import type { Counts } from "@/lib/model/findings/finding";
import { VERDICTS } from "@/lib/model/findings/verdicts";
import type { AccountSummary } from "@/lib/store/accounts/overview";
import { Badge } from "../ui/badge";

export const CountBadges = ({ counts }: { counts: Counts }): ReactNode =>
  VERDICTS.map((verdict) =>
    verdict !== "notice" && counts[verdict] ? <Badge key={verdict} status={verdict} count={counts[verdict]} /> : null,
  );

export function AccountStatus({ account: { status, counts, ignored } }: { account: AccountSummary }): ReactNode {
  return (
    <span className="inline-flex flex-wrap items-center gap-1">
      {status !== "findings" && !counts.unknown && <Badge status={status} />}
      <CountBadges counts={counts} />
      {ignored > 0 && <span className="text-xs text-muted">{ignored} ignored</span>}
    </span>
  );
}

export function ScanProgress({ scan }: { scan: NonNullable<AccountSummary["scan"]> }): ReactNode {
  return (
    <span role="status" className="inline-flex items-center gap-2 text-xs whitespace-nowrap text-muted">
      <progress aria-label="Scan" max={100} value={scan.progress || undefined} className="h-2 w-16" />
      {scan.status === "queued" ? "Queued" : "Scanning"}
    </span>
  );
}
