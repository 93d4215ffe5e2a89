import { flag, number, type ResourceType, set, text } from "@/lib/diff/field";
import type { AttributeSchema, JudgedType, Schemas, TypeSchema } from "@/lib/model/terraform";
import { group } from "./group";
import { instanceProfile } from "./instance-profile";
import { launchConfiguration } from "./launch-configuration";
import { launchTemplate } from "./launch-template";
import { spotFleet } from "./spot-fleet";

export const RESOURCE_TYPES: Record<JudgedType, ResourceType> = {
  aws_autoscaling_group: group,
  aws_launch_configuration: launchConfiguration,
  aws_launch_template: launchTemplate,
  aws_spot_fleet_request: spotFleet,
  aws_iam_instance_profile: instanceProfile,
};

const named = (...names: string[]): AttributeSchema[] => names.map((name) => text(name, { identifies: true }));
const ofGroup = named("autoscaling_group_name");

/** Types that own part of a judged resource, or that a plan may create or destroy under one. */
const SIBLINGS: Record<string, AttributeSchema[]> = {
  aws_autoscaling_attachment: [...ofGroup, ...named("elb", "lb_target_group_arn", "alb_target_group_arn")],
  aws_autoscaling_traffic_source_attachment: [...ofGroup, set("traffic_source", named("identifier", "type"))],
  aws_autoscaling_group_tag: [...ofGroup, set("tag", [...named("key"), text("value"), flag("propagate_at_launch")])],
  aws_autoscaling_schedule: [
    ...ofGroup,
    ...named("scheduled_action_name"),
    number("min_size"),
    number("max_size"),
    number("desired_capacity"),
  ],
  aws_autoscaling_policy: [...ofGroup, ...named("name")],
  aws_appautoscaling_target: [...named("resource_id"), number("min_capacity"), number("max_capacity")],
  aws_ec2_tag: [...named("resource_id", "key"), text("value")],
  aws_eks_node_group: [set("resources", [set("autoscaling_groups", named("name"))])],
  aws_iam_role: named("name"),
  aws_iam_service_linked_role: named("name"),
  aws_key_pair: named("key_name"),
  aws_security_group: named("name"),
  aws_subnet: [],
  aws_lb_target_group: [],
  aws_alb_target_group: [],
  aws_ami: [],
  aws_ami_copy: [],
  aws_ami_from_instance: [],
};

export const SCHEMAS: Schemas = new Map<string, TypeSchema>([
  ...Object.values(RESOURCE_TYPES).map(({ type, fields }): [string, TypeSchema] => [
    type,
    { fields, keepsUnlisted: true },
  ]),
  ...Object.entries(SIBLINGS).map(([type, fields]): [string, TypeSchema] => [
    type,
    { fields: [...named("id", "arn", "region"), ...fields], keepsUnlisted: false },
  ]),
]);
