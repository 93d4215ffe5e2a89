// Which calls in CloudTrail can be behind which finding.

import { dig, isRecord, type Json } from "@/lib/base/values";
import type { Finding } from "@/lib/model/findings/finding";

type Change = Pick<Finding, "type" | "rule" | "attribute">;
interface Calls {
  create: string;
  remove: string;
  update: string[];
  byAttribute?: Record<string, string[]>;
}

const EC2_TAGS = { tags: ["CreateTags", "DeleteTags"], tags_all: ["CreateTags", "DeleteTags"] };
const GROUP_TAGS = ["CreateOrUpdateTags", "DeleteTags"];
const PROFILE_TAGS = ["TagInstanceProfile", "UntagInstanceProfile"];
const TRAFFIC = ["AttachTrafficSources", "DetachTrafficSources"];

const CALLS: Record<string, Calls> = {
  aws_autoscaling_group: {
    create: "CreateAutoScalingGroup",
    remove: "DeleteAutoScalingGroup",
    update: ["UpdateAutoScalingGroup"],
    byAttribute: {
      desired_capacity: ["UpdateAutoScalingGroup", "SetDesiredCapacity"],
      tag: GROUP_TAGS,
      tags: GROUP_TAGS,
      suspended_processes: ["SuspendProcesses", "ResumeProcesses"],
      enabled_metrics: ["EnableMetricsCollection", "DisableMetricsCollection"],
      target_group_arns: ["AttachLoadBalancerTargetGroups", "DetachLoadBalancerTargetGroups", ...TRAFFIC],
      load_balancers: ["AttachLoadBalancers", "DetachLoadBalancers", ...TRAFFIC],
      traffic_source: TRAFFIC,
      warm_pool: ["PutWarmPool", "DeleteWarmPool"],
    },
  },
  aws_launch_configuration: {
    create: "CreateLaunchConfiguration",
    remove: "DeleteLaunchConfiguration",
    update: ["CreateLaunchConfiguration"],
  },
  aws_launch_template: {
    create: "CreateLaunchTemplate",
    remove: "DeleteLaunchTemplate",
    update: ["CreateLaunchTemplateVersion", "DeleteLaunchTemplateVersions"],
    byAttribute: { ...EC2_TAGS, default_version: ["ModifyLaunchTemplate"] },
  },
  aws_spot_fleet_request: {
    create: "RequestSpotFleet",
    remove: "CancelSpotFleetRequests",
    update: ["ModifySpotFleetRequest"],
    byAttribute: EC2_TAGS,
  },
  aws_iam_instance_profile: {
    create: "CreateInstanceProfile",
    remove: "DeleteInstanceProfile",
    update: ["AddRoleToInstanceProfile", "RemoveRoleFromInstanceProfile"],
    byAttribute: { tags: PROFILE_TAGS, tags_all: PROFILE_TAGS },
  },
};

const topOf = (attribute = ""): string => attribute.split(".")[0] ?? "";

export function callsBehind({ type, rule, attribute }: Change): string[] {
  const calls = CALLS[type];
  if (!calls) return [];
  if (rule === "resource-missing") return [calls.remove];
  return rule === "resource-unmanaged" ? [calls.create] : (calls.byAttribute?.[topOf(attribute)] ?? calls.update);
}

/** Setting one of these clears the other two. */
const LAUNCHERS = /^(launchconfiguration|launchtemplate|mixedinstancespolicy)/;

/** One call updates any of a group's settings, and whoever changed another is not to blame. */
export function couldHaveSet(record: Json, { attribute }: Change): boolean {
  const request = dig(record, "requestParameters");
  if (dig(record, "eventName") !== "UpdateAutoScalingGroup" || !isRecord(request)) return true;
  const wanted = topOf(attribute).replace("protect_", "newinstancesprotected").replaceAll("_", "");
  return Object.keys(request)
    .map((key) => key.toLowerCase())
    .some((key) => key.startsWith(wanted) || (LAUNCHERS.test(key) && LAUNCHERS.test(wanted)));
}
