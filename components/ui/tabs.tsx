"use client";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "./link";

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: [href: string, title: string, also?: string][];
}): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5 border-b">
      {tabs.map(([href, title, also]) => (
        <Link
          key={href}
          href={href}
          aria-current={path === href || path === also ? "page" : undefined}
          className="-mb-px border-b-2 border-transparent py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}
