import * as z from "zod/mini";
import { pick, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, recordOf, textOf } from "@/lib/base/values";
import type { ItemOf } from "../listing";
import { defineListing, filter, maybeText, maybeTexts, withTimes } from "../listing";

const GROUP_TAG = "aws:autoscaling:groupName";
const FLEET_TAGS = ["aws:ec2spot:fleet-request-id", "aws:ec2:fleet-id"];

const schema = z.object({
  InstanceId: z.string(),
  State: maybeText,
  /** Of its last start. Only of an instance in no group or fleet. */
  LaunchTime: maybeText,
  ProfileArn: maybeText,
  Group: maybeText,
  Fleet: maybeText,
  ImageId: maybeText,
  TemplateId: maybeText,
  TemplateVersion: maybeText,
  KeyName: maybeText,
  PlacementGroup: maybeText,
  CapacityReservationId: maybeText,
  SubnetIds: maybeTexts,
  SecurityGroupIds: maybeTexts,
  VolumeIds: maybeTexts,
});
export type Instance = ItemOf<typeof schema>;

const tagValue = (instance: Attributes, key: string): string | undefined =>
  textOf(blocksOf(instance.Tags).find((tag) => tag.Key === key)?.Value);

/** The group and the fleet that an instance belongs to. */
export const membershipOf = (instance: Attributes): Pick<Instance, "Group" | "Fleet"> => ({
  Group: tagValue(instance, GROUP_TAG),
  Fleet: FLEET_TAGS.map((key) => tagValue(instance, key)).find(Boolean),
});

function usedBy(instance: Attributes): Attributes {
  const cards = [instance, ...blocksOf(instance.NetworkInterfaces)];
  const groups = cards.flatMap((card) => blocksOf(card.SecurityGroups ?? card.Groups));
  const disks = blocksOf(instance.BlockDeviceMappings).map(({ Ebs }) => recordOf(Ebs));
  const idsIn = (parts: Attributes[], field: string): string[] | undefined =>
    parts.length > 0 ? unique(parts.map((part) => textOf(part[field]))).sort() : undefined;
  return {
    ImageId: instance.ImageId,
    KeyName: instance.KeyName,
    CapacityReservationId: instance.CapacityReservationId,
    TemplateId: tagValue(instance, "aws:ec2launchtemplate:id"),
    TemplateVersion: tagValue(instance, "aws:ec2launchtemplate:version"),
    PlacementGroup: textOf(dig(instance, "Placement", "GroupName")),
    SubnetIds: idsIn(cards, "SubnetId"),
    SecurityGroupIds: idsIn(groups, "GroupId"),
    VolumeIds: idsIn(disks, "VolumeId"),
  };
}

function keepInstance(instance: Attributes): Attributes {
  const membership = membershipOf(instance);
  const isMember = membership.Group ?? membership.Fleet;
  return {
    InstanceId: instance.InstanceId,
    State: dig(instance, "State", "Name"),
    ProfileArn: dig(instance, "IamInstanceProfile", "Arn"),
    ...membership,
    ...usedBy(instance),
    ...(!isMember && instance.LaunchTime ? withTimes(pick(instance, "LaunchTime"), "LaunchTime") : {}),
  };
}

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
  keep: ({ Instances = [{}] }) => blocksOf(Instances).map(keepInstance),
  id: (instance) => instance.InstanceId,
  use: "evidence",
  churns: true,
  saved: { file: "instances" },
});

export const hasEnded = ({ State }: { State?: string }): boolean => /^(terminated|shutting-down)$/.test(State ?? "");
