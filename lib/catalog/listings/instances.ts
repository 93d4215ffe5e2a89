import { z } from "zod";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, textOf } from "@/lib/base/values";
import type { ItemOf } from "../listing";
import { defineListing, filter, maybeText } from "../listing";

const GROUP_TAG = "aws:autoscaling:groupName";
const FLEET_TAG = "aws:ec2spot:fleet-request-id";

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

export const instances = defineListing({
  kind: "instances",
  noun: "instances",
  service: "ec2",
  call: "DescribeInstances",
  input: {
    MaxResults: 1000,
    Filters: [filter("instance-state-name", "running"), filter("tag-key", GROUP_TAG, FLEET_TAG)],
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
      Group: tagValue(instance, GROUP_TAG),
      Fleet: tagValue(instance, FLEET_TAG),
    })),
  id: (instance) => instance.InstanceId,
  use: "evidence",
  churns: true,
  saved: { file: "instances" },
});
