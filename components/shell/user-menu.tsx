"use client";
import { CircleUser } from "lucide-react";
import type { ReactNode } from "react";
import { useState } from "react";
import { type ApiError, api } from "../ui/api";
import { Dialog } from "../ui/dialog";
import { Form } from "../ui/form";
import { Menu, MenuItem } from "../ui/menu";

const THEMES = { light: "Light theme", dark: "Dark theme", system: "System theme" };

function chooseTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent over plain HTTP
  document.cookie = `theme=${theme}; path=/; max-age=31536000; samesite=lax`;
}

export function UserMenu({ name, standing }: { name: string; standing: string }): ReactNode {
  const [failure, setFailure] = useState<string>();
  const signOut = (): Promise<void> =>
    api("POST /api/auth/sign-out").then(
      () => location.assign("/login"),
      // A 401 says that the session has ended already.
      (error: ApiError) => (error.status === 401 ? location.assign("/login") : setFailure(error.message)),
    );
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
    <>
      <Menu className="flex items-center gap-2 rounded-md p-1.5 text-left hover:bg-sunken" button={button}>
        {Object.entries(THEMES).map(([theme, title]) => (
          <MenuItem key={theme} onSelect={() => chooseTheme(theme)}>
            {title}
          </MenuItem>
        ))}
        <MenuItem onSelect={() => location.assign("/settings/password")}>Change password</MenuItem>
        <MenuItem onSelect={signOut}>Sign out</MenuItem>
      </Menu>
      <Dialog
        open={failure !== undefined}
        onOpenChange={() => setFailure(undefined)}
        title="You are still signed in"
        about={`Signing out failed. ${failure}`}
      >
        <Form button="Try again" submit={signOut} />
      </Dialog>
    </>
  );
}
