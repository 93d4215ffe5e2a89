import type { ReactNode } from "react";

export const LoadingBar = (): ReactNode => (
  <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 animate-pulse bg-accent" />
);
