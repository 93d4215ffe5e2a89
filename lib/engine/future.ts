import { remembered } from "@/lib/base/collections";
import { type Attributes, textOf } from "@/lib/base/values";
import { lastSegment } from "@/lib/model/aws/arn";
import type { ListingKind } from "@/lib/model/aws/inventory";
import type { Plan, PlannedChange } from "@/lib/model/terraform";

const KINDS: Record<string, ListingKind> = {
  aws_iam_instance_profile: "profiles",
  aws_iam_role: "roles",
  aws_iam_service_linked_role: "roles",
  aws_launch_configuration: "launchConfigurations",
  aws_launch_template: "templates",
  aws_key_pair: "keyPairs",
  aws_security_group: "securityGroups",
  aws_subnet: "subnets",
  aws_lb_target_group: "targetGroups",
  aws_alb_target_group: "targetGroups",
  aws_ami: "images",
  aws_ami_copy: "images",
  aws_ami_from_instance: "images",
};
export const listingKindOf = (type: string): ListingKind | undefined => KINDS[type];

const slotOf = (kind: ListingKind, name: string): string =>
  `${kind} ${kind === "profiles" || kind === "roles" ? lastSegment(name).toLowerCase() : name}`;
const namesOf = (half: Attributes | undefined): string[] =>
  ["id", "arn", "name", "key_name"].flatMap((name) => textOf(half?.[name]) ?? []);

/** What a plan would do to the things that fleets refer to, by any of their names. */
export interface Future {
  /** The change after which it exists. */
  provided(kind: ListingKind, name: string): PlannedChange | undefined;
  destroyed(kind: ListingKind, name: string): PlannedChange | undefined;
}

const futures = new WeakMap<Plan, Future>();

function build(plan: Plan): Future {
  const provided = new Map<string, PlannedChange>();
  const destroyed = new Map<string, PlannedChange>();
  for (const change of plan.changes) {
    const kind = KINDS[change.type];
    if (!kind) continue;
    // A key pair's `key_name` names it; a launch configuration's names another thing.
    const own = (half: Attributes | undefined): string[] =>
      namesOf(kind === "keyPairs" ? half : { ...half, key_name: undefined });
    for (const name of own(change.after)) remembered(provided, slotOf(kind, name), () => change);
    if (change.action === "delete" || change.action === "replace")
      for (const name of own(change.before)) destroyed.set(slotOf(kind, name), change);
  }
  return {
    provided: (kind, name) => provided.get(slotOf(kind, name)),
    destroyed: (kind, name) => (provided.has(slotOf(kind, name)) ? undefined : destroyed.get(slotOf(kind, name))),
  };
}

export function futureOf(plan: Plan): Future {
  const future = futures.get(plan) ?? build(plan);
  futures.set(plan, future);
  return future;
}
