import * as z from "zod/mini";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, isBlock } from "@/lib/base/values";
import { parseArn, regionOfZone } from "@/lib/model/aws/arn";
import type { ItemOf } from "../listing";
import { defineListing, maybeNumber, maybeTags, maybeText, optional } from "../listing";
import type { TemplateSpecification } from "../shapes";
import { templateSpecificationSchema } from "../shapes";

const schema = z.object({
  AutoScalingGroupName: z.string(),
  MinSize: z.number(),
  MaxSize: z.number(),
  DesiredCapacity: maybeNumber,
  LaunchConfigurationName: maybeText,
  LaunchTemplate: optional(templateSpecificationSchema),
  Tags: maybeTags,
});
export type Group = ItemOf<typeof schema>;

export const groups = defineListing({
  kind: "groups",
  noun: "Auto Scaling groups",
  service: "autoScaling",
  call: "DescribeAutoScalingGroups",
  input: { MaxRecords: 100 },
  key: "AutoScalingGroups",
  schema,
  keep: ({ Instances: _members, PredictedCapacity: _predicted, WarmPoolSize: _warm, ...group }) => group,
  id: (group) => group.AutoScalingGroupName,
  use: "needed",
  placeOf: (group) =>
    parseArn(group.AutoScalingGroupARN) ?? { region: regionOfZone(dig(group, "AvailabilityZones", 0)) },
  saved: { file: "groups" },
});

export const overridesOf = (group: Attributes): Attributes[] =>
  blocksOf(dig(group, "MixedInstancesPolicy", "LaunchTemplate", "Overrides"));

/** Only one of the two forms applies, though emulators send both. */
export function templatesOfGroup(group: Attributes): TemplateSpecification[] {
  const mixed = dig(group, "MixedInstancesPolicy", "LaunchTemplate", "LaunchTemplateSpecification");
  const own = overridesOf(group).map((override) => override.LaunchTemplateSpecification);
  return [mixed ?? group.LaunchTemplate, ...own].filter(isBlock);
}
