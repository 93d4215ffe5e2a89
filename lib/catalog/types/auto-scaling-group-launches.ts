import { extended, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, isBlock, isEmpty, recordOf, textOf, textsOf } from "@/lib/base/values";
import type { LaunchOption, LaunchSettings, Market, Setting } from "../launch-settings";
import { blockAt, settingAt, textAt, textsAt, valueAt } from "../launch-settings";
import type { Reference } from "../references";
import { templateReference } from "../references";
import { REFERS_TO } from "../referents";

const MIXED = "mixed_instances_policy.0.launch_template.0";
/** With any of these suspended, a failed health check replaces nothing. */
const REPLACING_PROCESSES = ["HealthCheck", "ReplaceUnhealthy", "AddToLoadBalancer"];

/** A plan that creates a group has the block that it does not use as known only after apply. */
export const hasMixedPolicy = (group: Attributes): boolean =>
  blocksOf(group.mixed_instances_policy).some((policy) => !isEmpty(policy));

function marketsOf(group: Attributes): Setting<Market[]> {
  const path = "mixed_instances_policy.0.instances_distribution";
  const { on_demand_base_capacity: base, on_demand_percentage_above_base_capacity: share = 100 } = recordOf(
    valueAt(group, `${path}.0`),
  );
  if (typeof share !== "number") return settingAt(path, ["on-demand", "spot"]);
  const onDemand: Market[] = share > 0 || base ? ["on-demand"] : [];
  return settingAt(path, share < 100 ? [...onDemand, "spot"] : onDemand);
}

function reservationsOf(group: Attributes): LaunchSettings {
  const path = "capacity_reservation_specification.0";
  const preference = textAt(group, `${path}.capacity_reservation_preference`);
  if (!preference?.value || preference.value === "default") return {};
  return {
    reservationPreference: preference,
    reservations: textsAt(group, `${path}.capacity_reservation_target.0.capacity_reservation_ids`),
  };
}

function ownSettings(group: Attributes): LaunchSettings {
  const suspended = textsOf(group.suspended_processes);
  const propagated = [...blocksOf(group.tag), ...blocksOf(group.tags)].filter((tag) =>
    /^(true|1)$/.test(String(tag.propagate_at_launch)),
  );
  const isInInstances = !group.desired_capacity_type || group.desired_capacity_type === "units";
  const role = textAt(group, "service_linked_role_arn")?.value ?? "AWSServiceRoleForAutoScaling";
  return {
    subnets: textsAt(group, "vpc_zone_identifier"),
    zones: textsAt(group, "availability_zones"),
    placementGroup: textAt(group, "placement_group"),
    targetGroups: textsAt(group, "target_group_arns"),
    classicBalancers: textsAt(group, "load_balancers"),
    launcherTags: settingAt("tag", unique(propagated.map((tag) => textOf(tag.key)))),
    replacesUnhealthy: settingAt(
      "health_check_type",
      /\bELB\b/.test(textOf(group.health_check_type) ?? "") &&
        !REPLACING_PROCESSES.some((name) => suspended.includes(name)),
    ),
    maxSize: isInInstances && typeof group.max_size === "number" ? settingAt("max_size", group.max_size) : undefined,
    launchingRoles: settingAt("service_linked_role_arn", [role]),
    ...reservationsOf(group),
  };
}

function templateAt(group: Attributes, path: string): Reference | undefined {
  const specification = valueAt(group, path);
  return isBlock(specification) && !isEmpty(specification) ? templateReference(specification, path) : undefined;
}

/** An override's type and image replace the template's, and its own template replaces the group's. */
function mixedOptions(group: Attributes, own: LaunchSettings): LaunchOption[] {
  const source = templateAt(group, `${MIXED}.launch_template_specification.0`);
  const settings = extended(own, { markets: marketsOf(group) });
  const options: LaunchOption[] = [];
  for (const [at, override] of blocksOf(valueAt(group, `${MIXED}.override`)).entries()) {
    if (isEmpty(override)) continue;
    const path = `${MIXED}.override.${at}`;
    options.push({
      source: templateAt(group, `${path}.launch_template_specification.0`) ?? source,
      path,
      settings: extended(settings, {
        instanceType: textAt(group, `${path}.instance_type`),
        requirements: blockAt(group, `${path}.instance_requirements`),
        image: textAt(group, `${path}.image_id`),
        maxSize: Number(override.weighted_capacity || 1) === 1 ? own.maxSize : undefined,
      }),
    });
  }
  return options.length > 0 ? options : [{ source, settings }];
}

export function groupLaunchOptions(group: Attributes): LaunchOption[] {
  const settings = ownSettings(group);
  if (hasMixedPolicy(group)) return mixedOptions(group, settings);
  const configuration = textAt(group, "launch_configuration");
  const source =
    templateAt(group, "launch_template.0") ??
    (configuration && {
      to: REFERS_TO.launchConfiguration,
      value: configuration.value ?? "",
      path: configuration.path,
      key: configuration.key,
    });
  return source ? [{ source, settings }] : [];
}
