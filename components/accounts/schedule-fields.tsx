"use client";
import { type ReactNode, useEffect, useState } from "react";
import { messageOf } from "@/lib/base/errors";
import { nextRuns, SCHEDULE_PRESETS } from "@/lib/base/schedule";
import { Field, Row, Select } from "../ui/form";

const CUSTOM = "custom";

function describe(cron: string, timeZone: string): string {
  try {
    return `Next runs: ${nextRuns(cron, timeZone, new Date(), 3)
      .map((run) =>
        run.toLocaleString("en-GB", {
          timeZone,
          weekday: "short",
          day: "numeric",
          month: "short",
          hour: "2-digit",
          minute: "2-digit",
        }),
      )
      .join(" · ")}`;
  } catch (error) {
    return messageOf(error);
  }
}

export function ScheduleFields({
  cron: storedCron,
  timeZone: storedZone = "UTC",
}: {
  cron?: string | null;
  timeZone?: string;
}): ReactNode {
  const [cron, setCron] = useState(storedCron ?? "");
  const [timeZone, setTimeZone] = useState(storedZone);
  const [isCustom, setCustom] = useState(cron !== "" && !SCHEDULE_PRESETS.some((preset) => preset.cron === cron));
  // Worked out in the browser only, since the server's clock and spelling of dates differ.
  const [preview, setPreview] = useState("");
  useEffect(() => setPreview(cron ? describe(cron, timeZone) : ""), [cron, timeZone]);
  return (
    <>
      <Row>
        <Select
          label="Schedule"
          value={isCustom ? CUSTOM : cron}
          options={[
            ["", "Only when asked"],
            ...SCHEDULE_PRESETS.map(({ cron: value, label }) => [value, label] as const),
            [CUSTOM, "Cron expression…"],
          ]}
          onChange={({ target: { value } }) => {
            setCustom(value === CUSTOM);
            if (value !== CUSTOM) setCron(value);
          }}
        />
        <Field
          label="Time zone"
          name="timeZone"
          value={timeZone}
          onChange={({ target }) => setTimeZone(target.value)}
          placeholder="Europe/Berlin"
        />
      </Row>
      {isCustom ? (
        <Field
          label="Cron expression"
          name="cron"
          value={cron}
          onChange={({ target }) => setCron(target.value)}
          placeholder="0 6 * * 1-5"
        />
      ) : (
        <input type="hidden" name="cron" value={cron} />
      )}
      {preview && (
        <p aria-live="polite" className="text-xs text-muted">
          {preview}
        </p>
      )}
    </>
  );
}
