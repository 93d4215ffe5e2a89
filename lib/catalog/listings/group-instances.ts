import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import { blocksOf } from "@/lib/base/values";
import type { Collector } from "../listing";
import { defineListing, maybeNumber, maybeText, optional } from "../listing";
import { templateSpecificationSchema } from "../shapes";
import type { Group } from "./groups";
import { groups } from "./groups";

const member = z.object({
  InstanceId: z.string(),
  InstanceType: maybeText,
  LifecycleState: maybeText,
  WeightedCapacity: optional(z.union([z.string(), z.number()])),
  LaunchConfigurationName: maybeText,
  LaunchTemplate: optional(templateSpecificationSchema),
});
export type GroupInstance = z.infer<typeof member>;

export const groupInstances = defineListing({
  kind: "groupInstances",
  noun: "group members",
  service: "autoScaling",
  call: "DescribeAutoScalingGroups",
  key: "AutoScalingGroups",
  schema: z.object({ AutoScalingGroupName: z.string(), Instances: z.array(member), WarmPoolSize: maybeNumber }),
  keep: ({ AutoScalingGroupName, Instances, WarmPoolSize }) =>
    Instances
      ? {
          AutoScalingGroupName,
          WarmPoolSize,
          Instances: blocksOf(Instances).map((each) => pick(each, ...Object.keys(member.shape))),
        }
      : [],
  id: (group) => group.AutoScalingGroupName,
  use: "evidence",
  secondTo: groups,
  churns: true,
});

/** In the group's own units, which weights can make other than instances. */
export const capacityOf = (members: GroupInstance[], state: RegExp): number =>
  members.reduce(
    (sum, each) => sum + (state.test(each.LifecycleState ?? "") ? Number(each.WeightedCapacity ?? 1) : 0),
    0,
  );

export const IN_SERVICE = /^InService$/;
export const PENDING = /^Pending/;

export async function groupsShortOfInstances(from: Collector): Promise<Group[]> {
  const { items } = await from.listing(groupInstances);
  const inService = new Map(
    items.map((group) => [group.AutoScalingGroupName, capacityOf(group.Instances, IN_SERVICE)]),
  );
  return (await from.listing(groups)).items.filter(
    (group) => (inService.get(group.AutoScalingGroupName) ?? 0) < (group.DesiredCapacity ?? 0),
  );
}
