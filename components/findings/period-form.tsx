"use client";
import { type ReactNode, useState } from "react";
import { Field, Select } from "../ui/form";

export function PeriodForm({
  accounts,
  from: first,
  to,
}: {
  accounts: { id: string; name: string }[];
  from: string;
  to: string;
}): ReactNode {
  const [from, setFrom] = useState(first);
  return (
    <form action="/api/v1/reports/period" className="grid grid-cols-2 items-end gap-3 lg:grid-cols-5">
      <Field
        label="From"
        name="from"
        type="date"
        required
        value={from}
        onChange={({ target }) => setFrom(target.value)}
      />
      <Field label="To" name="to" type="date" required min={from} defaultValue={to} />
      <Select
        label="Account"
        name="account"
        options={[["", "All"], ...accounts.map(({ id, name }) => [id, name] as const)]}
      />
      <Select
        label="Format"
        name="format"
        options={[
          ["pdf", "PDF"],
          ["xlsx", "Excel"],
          ["json", "JSON"],
        ]}
      />
      <button type="submit" className="button primary">
        Download
      </button>
    </form>
  );
}
