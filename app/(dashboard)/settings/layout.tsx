import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { PageHeader } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";

export const metadata = { title: "Settings" };

const FOR_ADMINS: [string, string][] = [
  ["/settings/alerts", "Alerts"],
  ["/settings/people", "People"],
  ["/settings/tokens", "API tokens"],
  ["/settings/retention", "Retention"],
  ["/settings/audit", "Audit log"],
];

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { admin } = await signedIn();
  return (
    <>
      <PageHeader title="Settings" />
      <Tabs
        label="Settings"
        tabs={[["/settings", "Ignore rules"], ...(admin ? FOR_ADMINS : []), ["/settings/password", "Your password"]]}
      />
      {children}
    </>
  );
}
