import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

export default function EntryLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-4 px-4 pt-[14vh]">
      <Logo />
      <div className="card flex flex-col gap-4 p-5">{children}</div>
    </main>
  );
}
