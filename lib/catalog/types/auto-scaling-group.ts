import { unique } from "@/lib/base/collections";
import { type Attributes, blocksOf, isEmpty, isUnknown, type Json, listOf, textOf, textsOf } from "@/lib/base/values";
import {
  block,
  type Field,
  flag,
  list,
  type Member,
  maps,
  number,
  opaque,
  type Sides,
  secret,
  set,
  strings,
  text,
} from "@/lib/diff/field";
import {
  arn,
  decimal,
  identityFields,
  instanceRequirements,
  keyword,
  namePrefix,
  onlyOneOf,
  templateSpecification,
  timeouts,
  userTags,
} from "../fields/common";
import { idleAtZero } from "../idle";
import { groups } from "../listings/groups";
import { REFERS_TO } from "../referents";
import { defineType } from "../resource-type";
import { groupLaunchOptions, hasMixedPolicy } from "./auto-scaling-group-launches";

const pluck =
  (listName: string, key: string) =>
  (group: Attributes): Json =>
    blocksOf(group[listName]).map((item) => item[key] ?? null);

/** -1 is how these settings are cleared. */
const clearable = (name: string, options: Partial<Field> = {}): Field => number(name, { awsDefault: -1, ...options });

const mixedTemplate = block(
  "launch_template_specification",
  templateSpecification("launch_template_id", "launch_template_name"),
  { refers: REFERS_TO.template },
);

/** A refresh that replaces root volumes leaves it there. The provider has no such attribute. */
const overrideImage = text("image_id", { refers: REFERS_TO.image, legacy: true, notInHcl: true });

const mixedInstancesPolicy = block("mixed_instances_policy", [
  block("launch_template", [
    mixedTemplate,
    list(
      "override",
      [text("instance_type"), decimal("weighted_capacity"), instanceRequirements(), mixedTemplate, overrideImage],
      {
        api: "Overrides",
        order: {
          namedBy: "instance_type",
          why: "The order of overrides is their priority: with a prioritized allocation strategy, AWS tries the first one first.",
        },
      },
    ),
  ]),
  block(
    "instances_distribution",
    [
      keyword("on_demand_allocation_strategy", "prioritized", { computed: true }),
      number("on_demand_base_capacity", { computed: true }),
      number("on_demand_percentage_above_base_capacity", {
        computed: true,
        zeroCounts: true,
        awsDefault: 100,
        keptWhenOmitted: true,
      }),
      keyword("spot_allocation_strategy", "lowest-price", { computed: true }),
      number("spot_instance_pools", {
        computed: true,
        awsDefault: 2,
        canonical: (value, owner) =>
          (textOf(owner.spot_allocation_strategy) ?? "lowest-price") === "lowest-price" ? value : undefined,
        why: "Pools count only with the lowest-price strategy, where the default is 2.",
        cure: { fix: "Remove spot_instance_pools, or set it to 0 with any other strategy." },
      }),
      decimal("spot_max_price"),
    ],
    { computed: true },
  ),
]);

function tagMembers(group: Attributes): Member[] {
  return ["tag", "tags"].flatMap((source) =>
    blocksOf(group[source]).flatMap((tag, index): Member[] => {
      const key = textOf(tag.key) ?? `#${index}`;
      const propagates = tag.propagate_at_launch;
      const attributes = {
        value: "",
        ...tag,
        propagate_at_launch: typeof propagates === "string" ? propagates === "true" || propagates === "1" : propagates,
      };
      return key.startsWith("aws:") ? [] : [{ key, source, index, attributes }];
    }),
  );
}

const balancers = (group: Attributes | undefined): string[] => [
  ...textsOf(group?.target_group_arns),
  ...textsOf(group?.load_balancers),
];
const sources = (group: Attributes | undefined): string[] =>
  blocksOf(group?.traffic_source).flatMap((source) => textOf(source.identifier) ?? []);

/** Load balancers and target groups stand here a second time. They count only where a plan changes them here alone. */
function ownTrafficSources(group: Attributes, { before, after }: Sides<Attributes>): Json | undefined {
  if (group.traffic_source === undefined || isUnknown(group.traffic_source)) return group.traffic_source;
  const moved = (read: typeof sources, id: string): boolean => read(before).includes(id) !== read(after).includes(id);
  const changedOnlyHere = (id: string): boolean =>
    !isUnknown(after?.traffic_source) && moved(sources, id) && !moved(balancers, id);
  const attached = group === after ? sources(group) : unique([...sources(group), ...balancers(group)]);
  return attached
    .filter((id) => id.includes(":vpc-lattice:") || changedOnlyHere(id))
    .map((identifier) => ({ identifier }));
}

const waiting = "Only steers how Terraform waits.";

const TAG_CALLS = ["CreateOrUpdateTags", "DeleteTags"];
const TRAFFIC_CALLS = ["AttachTrafficSources", "DetachTrafficSources"];

export const autoScalingGroup = defineType({
  type: "aws_autoscaling_group",
  noun: "Auto Scaling group",
  listing: groups,
  describe: (item) => ({
    id: item.AutoScalingGroupName,
    name: item.AutoScalingGroupName,
    arn: textOf(item.AutoScalingGroupARN),
    item,
    ended: /delet/i.test(textOf(item.Status) ?? "") ? "is being deleted" : undefined,
  }),
  consolePage: "AutoScalingGroupDetails:id=",
  launchOptions: groupLaunchOptions,
  whyIdle: ({ max_size }) => idleAtZero(max_size),
  importing: {
    noSettings: [
      "AutoScalingGroupARN",
      "AvailabilityZoneIds",
      "CreatedTime",
      "Operator",
      "Status",
      "SuspensionReason",
      "Granularity",
      "Tags.ResourceId",
      "Tags.ResourceType",
      "TrafficSources",
    ],
    beyondProvider: [
      "BaselinePerformanceFactors",
      "DeletionProtection",
      "AvailabilityZoneImpairmentPolicy",
      "InstanceLifecyclePolicy",
    ],
  },
  trail: {
    create: "CreateAutoScalingGroup",
    remove: "DeleteAutoScalingGroup",
    update: ["UpdateAutoScalingGroup"],
    byAttribute: {
      desired_capacity: ["UpdateAutoScalingGroup", "SetDesiredCapacity"],
      tag: TAG_CALLS,
      tags: TAG_CALLS,
      suspended_processes: ["SuspendProcesses", "ResumeProcesses"],
      enabled_metrics: ["EnableMetricsCollection", "DisableMetricsCollection"],
      target_group_arns: ["AttachLoadBalancerTargetGroups", "DetachLoadBalancerTargetGroups", ...TRAFFIC_CALLS],
      load_balancers: ["AttachLoadBalancers", "DetachLoadBalancers", ...TRAFFIC_CALLS],
      traffic_source: TRAFFIC_CALLS,
      warm_pool: ["PutWarmPool", "DeleteWarmPool"],
    },
  },
  fields: [
    text("name", { api: "AutoScalingGroupName", identifies: true, computed: true }),
    number("min_size", { isRequired: true }),
    number("max_size", { isRequired: true }),
    number("desired_capacity", { computed: true }),
    text("desired_capacity_type", { awsDefault: "units" }),
    text("launch_configuration", { api: "LaunchConfigurationName", refers: REFERS_TO.launchConfiguration }),
    block("launch_template", templateSpecification("id", "name"), {
      // Only one of the two applies, though emulators send both.
      api: (source) => (source.MixedInstancesPolicy ? undefined : source.LaunchTemplate),
      view: (owner) => (hasMixedPolicy(owner) ? [] : owner.launch_template),
      refers: REFERS_TO.template,
    }),
    mixedInstancesPolicy,
    strings("vpc_zone_identifier", {
      api: (source) =>
        textOf(source.VPCZoneIdentifier)
          ?.split(",")
          .map((subnet) => subnet.trim()),
      computed: true,
      joined: true,
      refers: REFERS_TO.subnet,
      why: "They are the same subnets, joined by commas or in another order.",
    }),
    strings("availability_zones", {
      computed: true,
      derived: true,
      joined: true,
      // Zones follow from the subnets.
      noDriftWhen: (state, live) => !isEmpty(state.vpc_zone_identifier) || !isEmpty(live.vpc_zone_identifier),
      notInHcl: "vpc_zone_identifier",
    }),
    strings("load_balancers", { api: "LoadBalancerNames", computed: true }),
    strings("target_group_arns", { computed: true, refers: REFERS_TO.targetGroup }),
    set("traffic_source", [text("identifier"), text("type", { terraformOnly: "Follows from the identifier." })], {
      api: (source) => listOf(source.TrafficSources),
      view: ownTrafficSources,
      keyOf: (source) => String(source.identifier),
      computed: true,
      derived: true,
      // Terraform refuses it beside load_balancers or target_group_arns, and keeps what AWS has without it.
      notInHcl: true,
    }),
    strings("termination_policies", {
      ordered: true,
      awsDefault: "Default",
      why: "No policy means Default.",
      inHcl: (policies) => (String(policies) === "Default" ? undefined : policies),
    }),
    strings("suspended_processes", { api: pluck("SuspendedProcesses", "ProcessName") }),
    strings("enabled_metrics", { api: pluck("EnabledMetrics", "Metric") }),
    text("metrics_granularity", { api: "EnabledMetrics.0.Granularity", awsDefault: "1Minute" }),
    flag("protect_from_scale_in", { api: "NewInstancesProtectedFromScaleIn" }),
    text("health_check_type", { computed: true, awsDefault: "EC2" }),
    // Left out, the provider plans 300.
    number("health_check_grace_period", { isRequired: true, inHcl: (seconds) => seconds ?? 0 }),
    number("default_cooldown", { computed: true, awsDefault: 300, zeroCounts: true }),
    text("service_linked_role_arn", {
      computed: true,
      keptWhenOmitted: true,
      noDriftWhen: (state) => isEmpty(state.service_linked_role_arn),
    }),
    flag("capacity_rebalance"),
    clearable("max_instance_lifetime"),
    clearable("default_instance_warmup"),
    text("placement_group"),
    text("context"),
    block(
      "instance_maintenance_policy",
      ["min_healthy_percentage", "max_healthy_percentage"].map((name) => clearable(name, { isRequired: true })),
    ),
    block(
      "warm_pool",
      [
        // 0 empties the pool, and -1 lets it grow to the group's maximum.
        clearable("max_group_prepared_capacity", { zeroCounts: true }),
        number("min_size", {
          whenNotSent: (planned) =>
            planned === 0
              ? "The provider leaves a 0 out of its request and AWS keeps the old value, so this change comes back after every apply. Make it with aws autoscaling put-warm-pool --min-size 0."
              : undefined,
        }),
        text("pool_state", { awsDefault: "Stopped" }),
        block("instance_reuse_policy", [flag("reuse_on_scale_in", { plansDefault: true })]),
      ],
      { api: "WarmPoolConfiguration", presenceMatters: true },
    ),
    block(
      "availability_zone_distribution",
      [
        text("capacity_distribution_strategy", {
          awsDefault: "balanced-best-effort",
          ...onlyOneOf("balanced-best-effort", "balanced-only"),
        }),
      ],
      { computed: true },
    ),
    block(
      "capacity_reservation_specification",
      [
        text("capacity_reservation_preference", { computed: true, awsDefault: "default" }),
        block("capacity_reservation_target", [
          strings("capacity_reservation_ids"),
          strings("capacity_reservation_resource_group_arns"),
        ]),
      ],
      { computed: true, plansDefault: true },
    ),
    set(
      "tag",
      [
        text("key", { identifies: true }),
        text("value", { isRequired: true, inHcl: (value) => value ?? "" }),
        flag("propagate_at_launch", { isRequired: true }),
      ],
      {
        api: (source) => userTags(source.Tags),
        also: ["tags"],
        members: tagMembers,
        holdsTags: true,
        why: "They are the same tags, in another order or form.",
      },
    ),
    maps("tags", { merged: true, legacy: true, api: () => undefined }),

    ...identityFields,
    arn,
    namePrefix,
    timeouts,
    flag("force_delete", { terraformOnly: "Used only when destroying.", providerDefault: false, plansDefault: true }),
    flag("force_delete_warm_pool", {
      terraformOnly: "Used only when destroying.",
      providerDefault: false,
      plansDefault: true,
    }),
    text("wait_for_capacity_timeout", { terraformOnly: waiting, providerDefault: "10m", plansDefault: true }),
    number("wait_for_elb_capacity", { terraformOnly: waiting }),
    number("min_elb_capacity", { terraformOnly: waiting }),
    flag("ignore_failed_scaling_activities", { terraformOnly: waiting, providerDefault: false, plansDefault: true }),
    opaque("instance_refresh", { terraformOnly: "Says what Terraform starts after a change." }),
    set("initial_lifecycle_hook", [secret("notification_metadata")], {
      terraformOnly: "Used only at creation, and never read back.",
    }),
    number("predicted_capacity", { reading: "Moves on its own." }),
    number("warm_pool_size", { reading: "Moves on its own." }),
  ],
});
