"use client";
import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import { Spinner } from "./form";

/** A real file input covers it, which gives clicking, dropping and the keyboard for nothing. */
export function DropZone({
  label,
  hint,
  isBusy,
  isRunning,
  onFiles,
  multiple = true,
}: {
  label: string;
  hint: ReactNode;
  isBusy: boolean;
  isRunning: boolean;
  multiple?: boolean;
  onFiles(files: File[]): void;
}): ReactNode {
  return (
    <div className="relative flex flex-col items-center gap-1 rounded-lg border border-dashed border-edge px-4 py-5 text-center hover:bg-sunken has-focus-visible:outline-2 has-focus-visible:outline-accent">
      <span className="flex items-center gap-2 font-medium">
        {isRunning ? <Spinner /> : <Upload aria-hidden className="size-4 shrink-0" />}
        {isRunning ? "Reading…" : label}
      </span>
      <span className="text-xs text-muted">{hint}</span>
      <input
        type="file"
        aria-label={label}
        multiple={multiple}
        disabled={isBusy}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          currentTarget.value = "";
          if (files.length > 0) onFiles(files);
        }}
      />
    </div>
  );
}
