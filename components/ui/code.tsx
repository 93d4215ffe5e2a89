"use client";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

export function Code({ label, children }: { label: string; children: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const block = useRef<HTMLPreElement>(null);
  async function copy(): Promise<void> {
    // Browsers give no clipboard to a page served over plain HTTP, so there the text is only selected.
    if (!navigator.clipboard) return getSelection()?.selectAllChildren(block.current as Node);
    await navigator.clipboard.writeText(children);
    setCopied(true);
    setTimeout(() => setCopied(false), 2000);
  }
  return (
    <figure className="min-w-0 rounded-md border bg-sunken">
      <figcaption className="flex items-center justify-between gap-2 border-b py-1 pr-1 pl-3 text-xs text-muted">
        {label}
        <button type="button" className="button small text-ink" onClick={copy}>
          {isCopied ? <Check aria-hidden className="size-3" /> : <Copy aria-hidden className="size-3" />}
          {isCopied ? "Copied" : "Copy"}
        </button>
      </figcaption>
      <pre
        ref={block}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className={`max-h-80 overflow-auto p-3 font-mono text-xs/5 ${children.includes("\n") ? "" : "whitespace-pre-wrap"}`}
      >
        {children}
      </pre>
    </figure>
  );
}
