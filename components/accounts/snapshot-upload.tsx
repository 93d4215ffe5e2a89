"use client";
import { type ReactNode, useState } from "react";
import { LIMITS, refuseOversize } from "@/lib/base/limits";
import { listed } from "@/lib/base/words";
import { api } from "../ui/api";
import { DropZone } from "../ui/drop-zone";
import { Check } from "../ui/form";
import { Callout } from "../ui/layout";
import { useAction } from "../ui/use-action";

interface Imported {
  snapshot: number;
  whole: boolean;
  skipped: string[];
}

export function SnapshotUpload({ account, regions = [] }: { account: string; regions?: string[] }): ReactNode {
  const [replaces, setReplaces] = useState(false);
  const action = useAction();
  const [imported, setImported] = useState<Imported>();
  async function send(files: File[]): Promise<void> {
    setImported(undefined);
    refuseOversize(
      files.reduce((sum, { size }) => sum + size, 0),
      LIMITS.fileBytes,
      "The upload",
    );
    const form = new FormData();
    for (const file of files) form.append("files", file);
    setImported(await api<Imported>(`POST /accounts/${account}/snapshots${replaces ? "?replace=true" : ""}`, form));
  }
  return (
    <>
      <DropZone
        {...action}
        label="Drop the AWS CLI files here"
        hint="All the files of one region at once. Their names do not matter."
        onFiles={(files) => action.run(() => send(files))}
      />
      {regions.length > 1 && (
        <Check
          label="Drop the other regions"
          hint={`Otherwise each of ${listed(regions, 10)} stays as it was last uploaded.`}
          checked={replaces}
          onChange={({ target }) => setReplaces(target.checked)}
        />
      )}
      {action.error && <Callout tone="error">{action.error}</Callout>}
      {imported && (
        <Callout tone={imported.whole ? "good" : "warning"}>
          <p role="status">
            Stored as snapshot {imported.snapshot}.
            {!imported.whole && " Some listings are absent or cut short, and what rests on them is unknown."}
          </p>
          {imported.skipped.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Callout>
      )}
    </>
  );
}
