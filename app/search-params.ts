import type { z } from "zod";

export type Query = Record<string, string>;

export interface PageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export const queryOf = async ({ searchParams }: Pick<PageProps, "searchParams">): Promise<Query> =>
  Object.fromEntries(
    Object.entries(await searchParams).flatMap(([name, value]) =>
      typeof value === "string" && value && !value.includes("\0") ? [[name, value]] : [],
    ),
  );

/** A link with one stale filter still opens, without that filter. */
export function filterOf<T>(schema: z.ZodType<T>, query: Query): T {
  const stray = schema.safeParse(query).error?.issues.map(({ path }) => path[0]) ?? [];
  return schema.parse(Object.fromEntries(Object.entries(query).filter(([name]) => !stray.includes(name))));
}

export const pageOf = ({ page }: Query): number => (/^[1-9]\d{0,4}$/.test(page ?? "") ? Number(page) : 1);
