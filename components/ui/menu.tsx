"use client";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { useHydrated } from "./use-action";

export function Menu({
  button,
  label,
  className = "button",
  children,
}: {
  button: ReactNode;
  label?: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger aria-label={label} className={className} disabled={!useHydrated()}>
        {button}
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        align="end"
        sideOffset={4}
        collisionPadding={8}
        className="card z-40 min-w-44 p-1 text-left shadow-lg"
      >
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export const MenuItem = (props: DropdownMenu.DropdownMenuItemProps): ReactNode => (
  <DropdownMenu.Item
    {...props}
    className="flex cursor-pointer items-center justify-between gap-4 rounded px-2 py-1.5 outline-none data-highlighted:bg-sunken"
  />
);
