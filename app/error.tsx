"use client";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/layout";

export default function Failed(): ReactNode {
  return (
    <div role="alert" className="mx-auto max-w-xl p-6">
      <Empty
        title="This page could not be loaded"
        actions={
          <button type="button" className="button primary" onClick={() => location.reload()}>
            Try again
          </button>
        }
      >
        The database may be out of reach or its disk full. Nothing stored is affected, and the server's log has the
        cause.
      </Empty>
    </div>
  );
}
