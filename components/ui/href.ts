export function href(path: string, query: Record<string, string | number | undefined> = {}): string {
  const search = String(
    new URLSearchParams(
      Object.entries(query).flatMap(([name, value]) =>
        value === undefined || value === "" ? [] : [[name, String(value)]],
      ),
    ),
  );
  return search ? `${path}?${search}` : path;
}

export const resourceHref = (account: string, key: string): string => href(`/accounts/${account}/resource`, { key });
