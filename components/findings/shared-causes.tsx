import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { href } from "@/components/ui/href";
import { Link } from "@/components/ui/link";
import { plural } from "@/lib/base/words";
import type { SharedCause } from "@/lib/store/findings/findings";

/** One row for each cause of findings in several accounts. */
export function SharedCauses({ causes, query }: { causes: SharedCause[]; query: Record<string, string> }): ReactNode {
  return (
    <ul aria-label="Causes in several accounts" className="card divide-y">
      {causes.map(({ cause, findings, accounts, worst }) => (
        <li key={cause}>
          <Link
            href={href("/findings", { ...query, page: undefined, cause })}
            className="flex gap-x-3 gap-y-1 px-4 py-2.5 hover:bg-sunken max-md:flex-col"
          >
            <span className="shrink-0 md:w-26">
              <Badge status={worst.verdict} />
            </span>
            <span className="min-w-0 flex-1">
              <span className="block font-semibold">
                One cause, {plural(findings, "finding")} in {plural(accounts, "account")}
              </span>
              In {worst.accountName}: {worst.summary}
            </span>
            <ChevronRight aria-hidden className="size-4 shrink-0 self-center text-muted max-md:hidden" />
          </Link>
        </li>
      ))}
    </ul>
  );
}
