import type { ReactNode } from "react";
import { Empty, PageHeader } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";

export default function NotFound(): ReactNode {
  return (
    <>
      <PageHeader title="Not found" />
      <Empty
        title="There is nothing at this address"
        actions={
          <Link href="/" className="button">
            Go to the overview
          </Link>
        }
      >
        It may have been removed, or pruned after its retention ended.
      </Empty>
    </>
  );
}
