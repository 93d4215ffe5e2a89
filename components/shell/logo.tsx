import { EqualNot } from "lucide-react";
import type { ReactNode } from "react";

export const Logo = (): ReactNode => (
  <span className="flex items-center gap-2 text-base font-semibold tracking-tight">
    <EqualNot aria-hidden strokeWidth={2.5} className="size-6 rounded-md bg-accent p-1 text-surface" />
    fleetdiff
  </span>
);
