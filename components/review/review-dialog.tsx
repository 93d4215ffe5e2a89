"use client";
import { type ReactNode, useState } from "react";
import { capitalised, plural } from "@/lib/base/words";
import { api } from "../ui/api";
import { Dialog } from "../ui/dialog";
import { Field, Form } from "../ui/form";
import { dateOf } from "../ui/time";
import { useHydrated } from "../ui/use-action";

export const REVIEW_ACTIONS = {
  acknowledge: "It stays open, and comes back to the review when its values change.",
  snooze: "It stays open, and comes back to the review on that date.",
  ignore: "This adds an ignore rule for each finding, which hides it until the rule expires or is removed.",
};
export interface Decision {
  action: keyof typeof REVIEW_ACTIONS;
  findings: string[];
}

const WEEK_MS = 7 * 86_400_000;

export function ReviewDialog({
  decision: { action, findings },
  onClose,
}: {
  decision: Decision;
  onClose(isDone: boolean): void;
}): ReactNode {
  return (
    <Dialog
      open
      onOpenChange={() => onClose(false)}
      title={`${capitalised(action)} ${plural(findings.length, "finding")}`}
      about={REVIEW_ACTIONS[action]}
    >
      <Form
        button={capitalised(action)}
        submit={({ text }) =>
          api("POST /reviews", { action, findings, comment: text("comment"), until: text("until") }).then(() =>
            onClose(true),
          )
        }
      >
        <Field label={action === "ignore" ? "Reason" : "Comment"} name="comment" required={action === "ignore"} />
        {action === "snooze" && (
          <Field
            label="Until"
            name="until"
            type="date"
            required
            defaultValue={dateOf(new Date(Date.now() + WEEK_MS))}
          />
        )}
        {action === "ignore" && <Field label="Expires" name="until" type="date" />}
      </Form>
    </Dialog>
  );
}

export function ReviewButtons({ id }: { id: string }): ReactNode {
  const [decision, setDecision] = useState<Decision>();
  const isHydrated = useHydrated();
  return (
    <>
      {(["acknowledge", "snooze"] as const).map((action) => (
        <button
          key={action}
          type="button"
          className="button"
          disabled={!isHydrated}
          onClick={() => setDecision({ action, findings: [id] })}
        >
          {capitalised(action)}
        </button>
      ))}
      {decision && <ReviewDialog decision={decision} onClose={() => setDecision(undefined)} />}
    </>
  );
}
