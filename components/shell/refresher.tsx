"use client";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";

const [WHILE_BUSY_MS, OTHERWISE_MS] = [1500, 30_000];

/** Keeps the page current. The review holds still, so that nobody signs off what slid in unseen. */
export function Refresher({ busy }: { busy: boolean }): ReactNode {
  const router = useRouter();
  const holdsStill = usePathname() === "/review";
  useEffect(() => {
    if (holdsStill) return;
    const timer = setInterval(
      async () => {
        // A refresh that fails would replace the page with the browser's own error.
        const isUp =
          !document.hidden &&
          (await fetch("/api/health?ready=true").then(
            ({ ok }) => ok,
            () => false,
          ));
        if (isUp) router.refresh();
      },
      busy ? WHILE_BUSY_MS : OTHERWISE_MS,
    );
    return () => clearInterval(timer);
  }, [busy, holdsStill, router]);
  return null;
}
