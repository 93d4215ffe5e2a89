import { textsOf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { quoted } from "@/lib/diff/hcl";
import type { Examined } from "../context";
import { type Draft, titleOf } from "../draft";
import { itemOf } from "../world";

/** What no listing can show. */
export const BEYOND_DIAGNOSIS = [
  "service quotas and spot capacity, unless a launch has failed on them",
  "KMS key policies, unless a launch has failed on one",
  "the CloudWatch alarms behind scaling policies",
  "lifecycle hooks, and what an instance does after it boots",
];

/** Causes that are often meant, and so are raised only when someone asks why a group does not scale. */
export function diagnosis({ context, subject, aws }: Examined): Draft[] {
  if (!aws || subject.type !== "aws_autoscaling_group" || subject.awsId !== context.group) return [];
  const drafts: Draft[] = [];
  const suspended = textsOf(aws.suspended_processes);
  if (suspended.includes("Launch")) {
    const snippet = `suspended_processes = [${suspended
      .filter((name) => name !== "Launch")
      .sort()
      .map(quoted)
      .join(", ")}]`;
    drafts.push({
      rule: "launch-suspended",
      holder: subject,
      attribute: "suspended_processes",
      values: { aws: suspended.join(", ") },
      summary: `${titleOf(subject)} has its Launch process suspended, so it starts no instance.`,
      fix: "Resume the Launch process.",
      snippet,
    });
  }
  if (Number(aws.desired_capacity) >= Number(aws.max_size))
    drafts.push({
      rule: "capacity-at-maximum",
      holder: subject,
      attribute: "max_size",
      values: { aws: String(aws.max_size) },
      summary: `${titleOf(subject)} is at its maximum size of ${aws.max_size}, so it cannot scale out.`,
      fix: "Raise max_size.",
    });
  const subnets = textsOf(aws.vpc_zone_identifier);
  const full = subnets
    .filter((id) => itemOf(context.world.find("subnets", subject.region, id))?.AvailableIpAddressCount === 0)
    .sort();
  if (full.length > 0) {
    const rule = full.length === subnets.length ? "subnets-exhausted" : "subnet-exhausted";
    drafts.push({
      rule,
      holder: subject,
      attribute: "vpc_zone_identifier",
      values: { aws: full.join(", ") },
      summary: `${listed(full)} of ${subject.name} ${full.length === 1 ? "has" : "have"} no free address.`,
      fix: "Add a subnet, or free addresses.",
    });
  }
  return drafts;
}
