import type { ReactNode } from "react";
import NotFound from "./(dashboard)/not-found";

export default function NoSuchPage(): ReactNode {
  return (
    <main className="mx-auto grid max-w-xl gap-4 p-6">
      <NotFound />
    </main>
  );
}
