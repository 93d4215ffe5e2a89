"use client";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { href } from "../ui/href";
import { Menu, MenuItem } from "../ui/menu";

const FORMATS = { csv: "CSV", xlsx: "Excel", json: "JSON", markdown: "Markdown", html: "HTML", pdf: "PDF" };

export function ExportMenu({
  query,
  small,
  route = "/api/v1/reports",
  formats = Object.keys(FORMATS),
}: {
  route?: string;
  formats?: string[];
  query: Record<string, string | number | undefined>;
  small?: boolean;
}): ReactNode {
  return (
    <Menu
      className={small ? "button small" : "button"}
      button={
        <>
          Export
          <ChevronDown aria-hidden className="size-3.5" />
        </>
      }
    >
      {Object.entries(FORMATS)
        .filter(([format]) => formats.includes(format))
        .map(([format, title]) => (
          <MenuItem key={format} asChild>
            <a download href={href(route, { ...query, page: undefined, format })}>
              {title}
            </a>
          </MenuItem>
        ))}
    </Menu>
  );
}
