import { type Attributes, textOf } from "@/lib/base/values";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { templateSource } from "@/lib/catalog/types/launch-template";
import { fleetSource } from "@/lib/catalog/types/spot-fleet";
import { GLOBAL, type Items } from "@/lib/model/aws/inventory";
import { isLiveFleet } from "@/lib/model/named";
import type { JudgedType } from "@/lib/model/terraform";
import type { Unread, World } from "./world";

/** One judged resource as AWS lists it. */
export interface Live {
  type: JudgedType;
  region: string;
  id: string;
  name: string;
  arn?: string;
  item: Attributes;
  /** What the resource's table reads. */
  source: () => Attributes;
  /** Listed, but its settings were not. */
  unread?: Unread;
  /** Listed still, but past recall: "is cancelled". */
  ended?: string;
}

const isProfile = (type: string): boolean => type === "aws_iam_instance_profile";
export const resourceKeyOf = (type: string, region: string, id: string): string =>
  isProfile(type) ? `${GLOBAL}/${type}/${id.toLowerCase()}` : `${region}/${type}/${id}`;

function template(world: World, region: string, item: Items["templates"]): Live {
  const latest = world.version(region, item, "$Latest");
  return {
    type: "aws_launch_template",
    region,
    id: item.LaunchTemplateId,
    name: item.LaunchTemplateName,
    item,
    source: () => (latest.status === "found" ? templateSource(item, latest.item) : item),
    unread: latest.status === "unread" ? latest : undefined,
  };
}

export function liveResources(world: World): Live[] {
  const plain = (type: JudgedType, region: string, id: string, item: Attributes, arn: unknown): Live => ({
    type,
    region,
    id,
    name: id,
    item,
    arn: typeof arn === "string" ? arn : undefined,
    source: () => item,
  });
  return [
    ...world.inventory.regions.flatMap((region) => [
      ...world.all("groups", region).map((item) => ({
        ...plain("aws_autoscaling_group", region, item.AutoScalingGroupName, item, item.AutoScalingGroupARN),
        ended: /delet/i.test(textOf(item.Status) ?? "") ? "is being deleted" : undefined,
      })),
      ...world
        .all("launchConfigurations", region)
        .map((item) =>
          plain("aws_launch_configuration", region, item.LaunchConfigurationName, item, item.LaunchConfigurationARN),
        ),
      ...world.all("templates", region).map((item) => template(world, region, item)),
      ...world.all("fleets", region).map((item) => ({
        ...plain("aws_spot_fleet_request", region, item.SpotFleetRequestId, item, undefined),
        source: () => fleetSource(item),
        ended: isLiveFleet(item) ? undefined : `is ${item.SpotFleetRequestState} and can never run again`,
      })),
    ]),
    ...world
      .all("profiles", GLOBAL)
      .map((item) => plain("aws_iam_instance_profile", GLOBAL, item.InstanceProfileName, item, item.Arn)),
  ];
}

export const absenceOf = (world: World, type: JudgedType, region: string, id: string): ReturnType<World["absence"]> =>
  world.absence(RESOURCE_TYPES[type].listing, region, isProfile(type) ? id.toLowerCase() : id);
