import { z } from "zod";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, textOf } from "@/lib/base/values";
import type { ItemOf } from "../listing";
import { defineListing, filter, maybeText } from "../listing";

const GROUP_TAG = "aws:autoscaling:groupName";
const FLEET_TAGS = ["aws:ec2spot:fleet-request-id", "aws:ec2:fleet-id"];

const schema = z.object({
  InstanceId: z.string(),
  State: maybeText,
  ProfileArn: maybeText,
  Group: maybeText,
  Fleet: maybeText,
});
export type Instance = ItemOf<typeof schema>;

const tagValue = (instance: Attributes, key: string): string | undefined =>
  textOf(blocksOf(instance.Tags).find((tag) => tag.Key === key)?.Value);

/** The group and the fleet that an instance belongs to. */
export const membershipOf = (instance: Attributes): Pick<Instance, "Group" | "Fleet"> => ({
  Group: tagValue(instance, GROUP_TAG),
  Fleet: FLEET_TAGS.map((key) => tagValue(instance, key)).find(Boolean),
});

export const instances = defineListing({
  kind: "instances",
  noun: "instances",
  service: "ec2",
  call: "DescribeInstances",
  input: {
    MaxResults: 1000,
    Filters: [filter("instance-state-name", "pending", "running", "stopping", "stopped")],
  },
  probe: { MaxResults: 5 },
  key: "Reservations",
  schema,
  // A reservation that was saved without its instances stands for one that has no id, and is refused.
  keep: ({ Instances = [{}] }) =>
    blocksOf(Instances).map((instance) => ({
      InstanceId: instance.InstanceId,
      State: dig(instance, "State", "Name"),
      ProfileArn: dig(instance, "IamInstanceProfile", "Arn"),
      ...membershipOf(instance),
    })),
  id: (instance) => instance.InstanceId,
  use: "evidence",
  churns: true,
  saved: { file: "instances" },
});

export const hasEnded = ({ State }: { State?: string }): boolean => /^(terminated|shutting-down)$/.test(State ?? "");
