"use client";
import { type ReactNode, useState } from "react";
import { api } from "./api";
import { DialogButton } from "./dialog";
import { Form, Spinner } from "./form";
import { useAction } from "./use-action";

interface Props {
  route: string;
  body?: unknown;
  children: string;
  className?: string;
  /** Where to go afterwards. */
  next?: string;
}

export function ActionButton({
  route,
  body,
  children,
  className = "button",
  next,
  done,
  disabled,
}: Props & { done?: string; disabled?: boolean }): ReactNode {
  const { run, isBusy, isRunning, error } = useAction();
  const [isDone, setDone] = useState(false);
  return (
    <span className="inline-flex flex-col items-start gap-1 text-left">
      <button
        type="button"
        className={className}
        disabled={isBusy || disabled}
        onClick={async () => setDone(await run(() => api(route, body).then(() => next)))}
      >
        {isRunning && <Spinner />}
        {children}
      </button>
      {error && (
        <span role="alert" className="max-w-xs text-xs text-broken">
          {error}
        </span>
      )}
      {done && isDone && !isRunning && (
        <span role="status" className="text-xs text-good">
          {done}
        </span>
      )}
    </span>
  );
}

/** For what cannot be undone. */
export function ConfirmButton({
  route,
  children,
  className = "button small danger",
  next,
  title,
  about,
}: Props & { title: string; about: string }): ReactNode {
  return (
    <DialogButton button={children} className={className} title={title} about={about}>
      {(close) => (
        <Form
          button={children}
          submit={() => api(route).then(() => next ?? close())}
          secondary={
            <button type="button" className="button" onClick={close}>
              Cancel
            </button>
          }
        />
      )}
    </DialogButton>
  );
}
