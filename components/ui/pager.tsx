import type { ReactNode } from "react";
import type { Page } from "@/lib/store/store";
import { href } from "./href";
import { Link } from "./link";

export function Pager({
  of: { items, page, pageSize, total, totalIsExact },
  path,
  query,
}: {
  of: Page<unknown>;
  path: string;
  query: Record<string, string>;
}): ReactNode {
  if (page === 1 && total <= pageSize) return null;
  const first = (page - 1) * pageSize;
  const number = (count: number): string => count.toLocaleString("en-US");
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t px-4 py-2">
      <span className="mr-auto text-muted">
        {items.length > 0 ? `${number(first + 1)}–${number(first + items.length)}` : "None"} of{" "}
        {totalIsExact ? "" : "more than "}
        {number(total)}
      </span>
      {page > 1 && (
        <Link
          className="button small"
          href={href(path, { ...query, page: Math.min(page - 1, Math.ceil(total / pageSize) || 1) })}
        >
          Previous
        </Link>
      )}
      {first + pageSize < total && (
        <Link className="button small" href={href(path, { ...query, page: page + 1 })}>
          Next
        </Link>
      )}
    </nav>
  );
}
