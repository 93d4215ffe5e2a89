import type { ReactNode } from "react";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** In place of the title, such as a link that sorts. */
  header?: ReactNode;
  sorted?: "ascending" | "descending";
  width?: string;
  /** Its title is only for screen readers. */
  bare?: boolean;
}

interface Props<Row> {
  label: string;
  columns: (Column<Row> | false | undefined)[];
  rows: Row[];
  keyOf(row: Row): string | number;
  classOf?(row: Row): string;
}

/** Sorting and paging happen on the server. On a phone each row becomes a short list of labelled values. */
export function Table<Row>({ label, columns: given, rows, keyOf, classOf }: Props<Row>): ReactNode {
  const columns = given.filter((column) => !!column);
  return (
    <table aria-label={label} className="w-full text-left max-md:block md:table-fixed">
      <thead className="max-md:hidden">
        <tr className="border-b text-xs text-muted">
          {columns.map(({ title, header, sorted, width, bare }) => (
            <th
              key={title}
              scope="col"
              aria-sort={sorted}
              style={{ width }}
              className="px-2 py-2 font-medium first:pl-4 last:pr-4"
            >
              {bare ? <span className="sr-only">{title}</span> : (header ?? title)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="divide-y max-md:block">
        {rows.map((row) => (
          <tr key={keyOf(row)} className={`max-md:block max-md:px-4 max-md:py-2 ${classOf?.(row) ?? ""}`}>
            {columns.map(({ title, cell, bare }, at) => (
              <td
                key={title}
                data-label={at === 0 || bare ? undefined : title}
                className={`align-top max-md:block max-md:py-0.5 max-md:empty:hidden md:px-2 md:py-2 md:first:pl-4 md:last:pr-4 ${at === 0 || bare ? "" : "max-md:relative max-md:pl-28 max-md:before:absolute max-md:before:left-0 max-md:before:w-26 max-md:before:text-xs/5 max-md:before:text-muted max-md:before:content-[attr(data-label)]"} ${bare ? "md:text-right" : ""}`}
              >
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const Sub = ({ children }: { children: ReactNode }): ReactNode => (
  <div className="text-xs text-muted">{children}</div>
);
