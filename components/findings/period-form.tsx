"use client";
import { type ReactNode, useState } from "react";
import { dateOf } from "@/components/ui/time";
import { LONGEST_PERIOD_DAYS } from "@/lib/model/findings/report";
import { DAY_MS } from "@/lib/store/store";
import { Field, Select } from "../ui/form";

/** The browser refuses a longer period at the field, before the server has to. */
function lastDayFrom(from: string): string | undefined {
  const last = new Date(Date.parse(from) + (LONGEST_PERIOD_DAYS - 1) * DAY_MS);
  return last.getUTCFullYear() < 10_000 ? dateOf(last) : undefined;
}

export function PeriodForm({
  team,
  accounts,
  from: first,
  to,
}: {
  accounts: { id: string; name: string }[];
  team?: string;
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
      <Field label="To" name="to" type="date" required min={from} max={lastDayFrom(from)} defaultValue={to} />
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
      {team && <input type="hidden" name="team" value={team} />}
      <button type="submit" className="button primary">
        Download
      </button>
    </form>
  );
}
