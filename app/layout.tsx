import type { Metadata } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import { StyleNonce } from "@/components/shell/style-nonce";
import "./globals.css";

export const dynamic = "force-dynamic";
export const metadata: Metadata = {
  title: { default: "fleetdiff", template: "%s · fleetdiff" },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={(await cookies()).get("theme")?.value}>
      <body>
        <StyleNonce nonce={(await headers()).get("x-fleetdiff-nonce") ?? ""} />
        {children}
      </body>
    </html>
  );
}
