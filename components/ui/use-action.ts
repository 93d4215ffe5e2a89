import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { messageOf } from "@/lib/base/errors";
import { serverIsUp } from "./server-is-up";

export interface Action {
  /** Also before the page is interactive, when a click would be lost. */
  isBusy: boolean;
  isRunning: boolean;
  error?: string;
  /** Refreshes the page's data after the work, unless the work gives a path to go to. True when it succeeded. */
  run(work: () => Promise<unknown>): Promise<boolean>;
}

export function useHydrated(): boolean {
  const [isHydrated, setHydrated] = useState(false);
  useEffect(() => setHydrated(true), []);
  return isHydrated;
}

export function useAction(): Action {
  const router = useRouter();
  const [{ isRunning, error }, setState] = useState<{ isRunning: boolean; error?: string }>({ isRunning: false });
  return {
    isBusy: !useHydrated() || isRunning,
    isRunning,
    error,
    async run(work) {
      setState({ isRunning: true });
      try {
        const next = await work();
        if (typeof next === "string") location.assign(next);
        else {
          if (await serverIsUp()) router.refresh();
          setState({ isRunning: false });
        }
        return true;
      } catch (failure) {
        setState({ isRunning: false, error: messageOf(failure) });
        return false;
      }
    },
  };
}
