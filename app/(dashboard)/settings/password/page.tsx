import type { ReactNode } from "react";
import { signedIn } from "@/app/runtime";
import { PasswordForm } from "@/components/auth/forms";
import { Section } from "@/components/ui/layout";

export default async function PasswordPage(): Promise<ReactNode> {
  await signedIn();
  return (
    <Section title="Your password" hint="Changing it signs you out everywhere else.">
      <PasswordForm />
    </Section>
  );
}
