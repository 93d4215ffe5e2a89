"use client";
import { Command } from "cmdk";
import { Search as SearchIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import type { AccountMatch } from "@/lib/store/accounts/overview";
import type { ResourceSummary } from "@/lib/store/snapshots/resources";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { Dialog } from "../ui/dialog";
import { href, resourceHref } from "../ui/href";
import { useHydrated } from "../ui/use-action";
import { useVocabulary } from "./vocabulary";

interface Results {
  q: string;
  accounts: AccountMatch[];
  resources: ResourceSummary[];
  error?: string;
}

const NOTHING: Results = { q: "", accounts: [], resources: [] };

function useResults(q: string): Results {
  const [results, setResults] = useState(NOTHING);
  useEffect(() => {
    if (!q) return setResults(NOTHING);
    const stale = new AbortController();
    const ask = (): Promise<void> =>
      api<Results>(`GET ${href("/search", { q })}`, undefined, stale.signal).then(
        (found) => setResults({ ...found, q }),
        (error: Error) => (stale.signal.aborted ? undefined : setResults({ ...NOTHING, q, error: error.message })),
      );
    const timer = setTimeout(ask, 120);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [q]);
  return results;
}

function Palette({ go }: { go(path: string): void }): ReactNode {
  const [text, setText] = useState("");
  const { typeNouns } = useVocabulary();
  const { q, accounts, resources, error } = useResults(text.trim());
  const item = (path: string, children: ReactNode): ReactNode => (
    <Command.Item
      key={q + path}
      value={path}
      onSelect={go}
      className="flex cursor-pointer items-start justify-between gap-3 rounded-md px-2 py-1.5 data-[selected=true]:bg-sunken"
    >
      {children}
    </Command.Item>
  );
  const lines = (title: string, detail: string): ReactNode => (
    <span className="min-w-0">
      <span className="block font-medium">{title}</span>
      <span className="block text-xs text-muted">{detail}</span>
    </span>
  );
  const isEmpty = accounts.length + resources.length === 0;
  return (
    <Command shouldFilter={false} label="Search">
      <Command.Input
        autoFocus
        value={text}
        onValueChange={setText}
        maxLength={600}
        placeholder="Address, name, ARN, image id or profile"
        className="input"
      />
      {q && isEmpty && (
        <p role="status" className="px-2 pt-3 text-muted">
          {error ?? `Nothing matches ${q}. Words are matched from their beginning.`}
        </p>
      )}
      <Command.List className={isEmpty ? "hidden" : "mt-2 max-h-[55vh] overflow-y-auto"}>
        {accounts.map(({ id, name }) => item(`/accounts/${id}`, lines(name, `Account ${id}`)))}
        {resources.map(({ accountId, accountName, key, name, type, region, status, matched }) =>
          item(
            resourceHref(accountId, key),
            <>
              {lines(
                name,
                [typeNouns[type], accountName, region, matched && `matches ${matched}`].filter(Boolean).join(" · "),
              )}
              <Badge status={status} />
            </>,
          ),
        )}
        {resources.length > 0 && item(href("/resources", { q }), <span className="text-accent">List every match</span>)}
      </Command.List>
    </Command>
  );
}

export function Search(): ReactNode {
  const [open, setOpen] = useState(false);
  const router = useRouter();
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen((was) => !was);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const trigger = (
    <button type="button" disabled={!useHydrated()} className="button justify-start px-2 font-normal text-muted">
      <SearchIcon aria-hidden className="size-4" />
      Search<kbd className="key ml-auto max-lg:hidden">Ctrl K</kbd>
    </button>
  );
  return (
    <Dialog title="Search every account" open={open} onOpenChange={setOpen} trigger={trigger}>
      <Palette
        go={(path) => {
          setOpen(false);
          router.push(path);
        }}
      />
    </Dialog>
  );
}
