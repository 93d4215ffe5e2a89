"use client";
import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { LoadingBar } from "./loading-bar";

const Pending = (): ReactNode => useLinkStatus().pending && <LoadingBar />;

/** No prefetching: a page of fifty links would ask the server for fifty pages. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Pending />
    </NextLink>
  );
}
