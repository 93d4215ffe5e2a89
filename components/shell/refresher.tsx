"use client";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { serverIsUp } from "@/components/ui/server-is-up";

const [WHILE_BUSY_MS, OTHERWISE_MS] = [1500, 30_000];

/** Keeps the page current. The review holds still, so that nobody signs off what slid in unseen. */
export function Refresher({ busy }: { busy: boolean }): ReactNode {
  const router = useRouter();
  const holdsStill = usePathname() === "/review";
  useEffect(() => {
    if (holdsStill) return;
    const timer = setInterval(
      async () => {
        if (!document.hidden && (await serverIsUp())) router.refresh();
      },
      busy ? WHILE_BUSY_MS : OTHERWISE_MS,
    );
    return () => clearInterval(timer);
  }, [busy, holdsStill, router]);
  return null;
}
