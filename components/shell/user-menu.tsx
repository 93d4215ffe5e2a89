"use client";
import { CircleUser } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../ui/api";
import { Menu, MenuItem } from "../ui/menu";

const THEMES = { light: "Light theme", dark: "Dark theme", system: "System theme" };

function chooseTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent over plain HTTP
  document.cookie = `theme=${theme}; path=/; max-age=31536000; samesite=lax`;
}

export function UserMenu({ name, standing }: { name: string; standing: string }): ReactNode {
  const button = (
    <>
      <CircleUser aria-hidden className="size-5 shrink-0 text-muted" />
      <span className="min-w-0 max-lg:sr-only">
        <span className="block truncate">{name}</span>
        <span className="block text-xs text-muted">{standing}</span>
      </span>
    </>
  );
  return (
    <Menu className="flex items-center gap-2 rounded-md p-1.5 text-left hover:bg-sunken" button={button}>
      {Object.entries(THEMES).map(([theme, title]) => (
        <MenuItem key={theme} onSelect={() => chooseTheme(theme)}>
          {title}
        </MenuItem>
      ))}
      <MenuItem onSelect={() => api("POST /api/auth/sign-out").finally(() => location.assign("/login"))}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
