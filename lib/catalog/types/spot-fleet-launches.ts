import { unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, recordOf, textOf } from "@/lib/base/values";
import { splitDisksAt } from "../fields/disks";
import type { LaunchOption, LaunchSettings } from "../launch-settings";
import { blockAt, settingAt, textAt, textsAt } from "../launch-settings";
import { templateReference } from "../references";

function ownSettings(fleet: Attributes): LaunchSettings {
  const fleetRole = textOf(fleet.iam_fleet_role);
  return {
    markets: settingAt("target_capacity", fleet.on_demand_target_capacity ? ["spot", "on-demand"] : ["spot"]),
    targetGroups: textsAt(fleet, "target_group_arns"),
    classicBalancers: textsAt(fleet, "load_balancers"),
    launchingRoles: settingAt(
      "iam_fleet_role",
      unique(["AWSServiceRoleForEC2SpotFleet", "AWSServiceRoleForEC2Spot", fleetRole]),
    ),
  };
}

/** What a launch specification and an override have in common. */
const poolAt = (fleet: Attributes, path: string): LaunchSettings => ({
  instanceType: textAt(fleet, `${path}.instance_type`),
  subnets: textsAt(fleet, `${path}.subnet_id`),
  zones: textsAt(fleet, `${path}.availability_zone`),
});

export function fleetLaunchOptions(fleet: Attributes): LaunchOption[] {
  const own = ownSettings(fleet);
  const options = blocksOf(fleet.launch_specification).map((specification, at): LaunchOption => {
    const path = `launch_specification.${at}`;
    return {
      settings: {
        ...own,
        ...poolAt(fleet, path),
        image: textAt(fleet, `${path}.ami`),
        securityGroups: textsAt(fleet, `${path}.vpc_security_group_ids`),
        disks: splitDisksAt(specification, `${path}.`),
        ebsOptimized: textAt(fleet, `${path}.ebs_optimized`),
        placementGroup: textAt(fleet, `${path}.placement_group`),
      },
    };
  });
  for (const [at, config] of blocksOf(fleet.launch_template_config).entries()) {
    const path = `launch_template_config.${at}`;
    const source = templateReference(
      recordOf(dig(config, "launch_template_specification", 0)),
      `${path}.launch_template_specification.0`,
    );
    const overrides = blocksOf(config.overrides);
    if (overrides.length === 0) options.push({ source, settings: own });
    for (const position of overrides.keys()) {
      const override = `${path}.overrides.${position}`;
      options.push({
        source,
        settings: {
          ...own,
          ...poolAt(fleet, override),
          requirements: blockAt(fleet, `${override}.instance_requirements`),
        },
      });
    }
  }
  return options;
}
