import type { ReactNode } from "react";
import { duration, utcMinute } from "@/lib/base/words";

export function Ago({ time, never = "never" }: { time: Date | string | null | undefined; never?: string }): ReactNode {
  if (!time) return never;
  const elapsed = Date.now() - Number(new Date(time));
  const words =
    Math.abs(elapsed) < 60_000
      ? elapsed < -1000
        ? "within a minute"
        : "just now"
      : elapsed > 0
        ? `${duration(elapsed)} ago`
        : `in ${duration(-elapsed)}`;
  return (
    <time
      suppressHydrationWarning
      dateTime={new Date(time).toISOString()}
      title={utcMinute(time)}
      className="whitespace-nowrap"
    >
      {words}
    </time>
  );
}

export const dateOf = (time: Date | string): string => new Date(time).toISOString().slice(0, 10);
