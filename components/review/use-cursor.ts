import { useEffect, useState } from "react";

const KEPT_AS = "review-cursor";

/** It stays on its finding when the list reloads, and on coming back. If the finding leaves, the next takes its place. */
export function useCursor(ids: string[]): [at: number, moveTo: (at: number) => void] {
  const [cursor, setCursor] = useState<{ id?: string; at: number }>({ at: 0 });
  const found = ids.indexOf(cursor.id ?? "");
  const at = found >= 0 ? found : Math.min(cursor.at, ids.length - 1);
  if (ids[at] !== cursor.id || at !== cursor.at) setCursor({ id: ids[at], at });

  useEffect(() => {
    const kept = sessionStorage.getItem(KEPT_AS);
    const row = kept && document.getElementById(kept);
    if (!row) return;
    setCursor({ id: kept, at: 0 });
    row.scrollIntoView({ block: "nearest" });
  }, []);

  function moveTo(next: number): void {
    setCursor({ id: ids[next], at: next });
    sessionStorage.setItem(KEPT_AS, ids[next] ?? "");
  }
  return [at, moveTo];
}
