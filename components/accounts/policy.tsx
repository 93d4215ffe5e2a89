import type { ReactNode } from "react";
import type { PolicyFormat } from "@/lib/aws/policy";
import { Code } from "../ui/code";
import { Section } from "../ui/layout";

const TITLES: [PolicyFormat, string][] = [
  ["json", "The policy"],
  ["terraform", "The role, as Terraform"],
  ["cloudformation", "The role, as CloudFormation"],
];

export function Policy({ policyAs }: { policyAs(format: PolicyFormat): string }): ReactNode {
  return (
    <Section
      title="What it needs in AWS"
      hint={
        <>
          Only calls that read. If your own parameters name images, add them with{" "}
          <code>fleetdiff policy --image-parameters '/images/*'</code>.
        </>
      }
    >
      {TITLES.map(([format, title]) => (
        <details key={format} name="policy" open={format === "json"}>
          <summary className="mb-1 font-medium">{title}</summary>
          <Code label={format === "terraform" ? "HCL" : "JSON"}>{policyAs(format)}</Code>
        </details>
      ))}
    </Section>
  );
}
