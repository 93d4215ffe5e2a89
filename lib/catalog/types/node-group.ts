import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, isRecord, recordOf, textOf, textsOf } from "@/lib/base/values";
import { showCell } from "@/lib/diff/display";
import type { Surroundings } from "@/lib/diff/field";
import { block, flag, list, map, number, set, strings, text } from "@/lib/diff/field";
import { keyOf } from "@/lib/diff/rows";
import type { Lookup, Lookups, Unread } from "@/lib/model/aws/lookups";
import { GONE, itemOf } from "@/lib/model/aws/lookups";
import {
  arn,
  COMPARED_BY_POSITION,
  identityFields,
  namePrefix,
  tagFields,
  templateSpecification,
  timeouts,
} from "../fields/common";
import type { LaunchOption, LaunchSettings } from "../launch-settings";
import { settingAt, textsAt } from "../launch-settings";
import { compoundId, parentIn } from "../listing";
import type { NodeGroup } from "../listings/node-groups";
import { clusters, nodeGroupNames, nodeGroups } from "../listings/node-groups";
import { versionNumberOf } from "../listings/template-versions";
import { findTemplate } from "../listings/templates";
import { templateReference } from "../references";
import { REFERS_TO } from "../referents";
import { defineType } from "../resource-type";

/** EKS answers with the number that $Latest or $Default stood for. */
function versionNumber(version: string, { id, name }: Attributes, { aws }: Surroundings): string {
  const template = itemOf(findTemplate(aws, { LaunchTemplateId: textOf(id), LaunchTemplateName: textOf(name) }));
  return template ? String(versionNumberOf(template, version)) : version;
}

const template = block(
  "launch_template",
  templateSpecification("id", "name", {
    awsDefault: undefined,
    isRequired: true,
    canonical: versionNumber,
    why: "That is the version which it runs, and EKS always answers with the number.",
    cure: { fix: "Use the template's latest_version or default_version attribute." },
  }),
  {
    api: ({ launchTemplate: named }) =>
      isRecord(named)
        ? { LaunchTemplateId: named.id, LaunchTemplateName: named.name, Version: named.version }
        : undefined,
    refers: REFERS_TO.template,
  },
);

const MADE_BY_EKS = { reading: "Made by EKS." };

const repairLimits = ["parallel_nodes_repaired", "unhealthy_node_threshold"].flatMap((limit) => [
  number(`max_${limit}_count`),
  number(`max_${limit}_percentage`),
]);
const nodeRepair = block(
  "node_repair_config",
  [
    flag("enabled"),
    ...repairLimits,
    list(
      "node_repair_config_overrides",
      [
        number("min_repair_wait_time_mins"),
        ...["node_monitoring_condition", "node_unhealthy_reason", "repair_action"].map((name) => text(name)),
      ],
      { order: { namedBy: "node_unhealthy_reason", why: COMPARED_BY_POSITION } },
    ),
  ],
  { computed: true },
);

function launchOptions(group: Attributes): LaunchOption[] {
  const [named] = blocksOf(group.launch_template);
  const source = named && templateReference(named, "launch_template.0");
  const maximum = dig(group, "scaling_config", 0, "max_size");
  const settings: LaunchSettings = {
    choosesImage: settingAt("ami_type", group.ami_type !== "CUSTOM"),
    subnets: textsAt(group, "subnet_ids"),
    markets: settingAt("capacity_type", [group.capacity_type === "SPOT" ? "spot" : "on-demand"]),
    maxSize: typeof maximum === "number" ? settingAt("scaling_config.0.max_size", maximum) : undefined,
    launchingRoles: settingAt("node_role_arn", ["AWSServiceRoleForAutoScaling"]),
  };
  const types = textsOf(group.instance_types);
  if (types.length === 0) return [{ source, settings }];
  return types.map((type) => ({ source, settings: { ...settings, instanceType: settingAt("instance_types", type) } }));
}

/** It is gone when its cluster, or its name there, is not listed. */
function find(id: string, aws: Lookups): Lookup<NodeGroup> {
  const described = aws.find(nodeGroups, id);
  if (described.status === "found") return described;
  const isUnlisted = [aws.find(clusters, parentIn(id)), aws.find(nodeGroupNames, id)].some(
    ({ status }) => status === "gone",
  );
  return isUnlisted ? GONE : described;
}

function listAll(aws: Lookups): { items: NodeGroup[]; unread?: Unread } {
  const answers: Lookup<NodeGroup>[] = [aws.absence(clusters)];
  for (const { Name: cluster } of aws.all(clusters)) {
    answers.push(aws.absence(nodeGroupNames, cluster));
    for (const named of aws.where(nodeGroupNames, "Cluster", cluster))
      answers.push(aws.find(nodeGroups, nodeGroupNames.id(named)));
  }
  const described = aws.statusOf(nodeGroups) === "absent" ? [] : aws.all(nodeGroups);
  return { items: described, unread: answers.find((answer) => answer.status === "unread") };
}

function complaintsOf({ status = "", health }: NodeGroup): string[] | undefined {
  if (!/^(DEGRADED|CREATE_FAILED)$/.test(status)) return undefined;
  const issues = blocksOf(dig(health, "issues")).map(({ code, message }) => `${code}: ${message ?? ""}`);
  return [`EKS reports it as ${status}.`, ...issues];
}

export const nodeGroup = defineType<NodeGroup>({
  type: "aws_eks_node_group",
  noun: "node group",
  listing: nodeGroups,
  parentType: "aws_eks_cluster",
  idIn: (group) => compoundId(group.cluster_name, group.node_group_name) ?? textOf(group.id),
  describe: (item) => ({
    id: nodeGroups.id(item),
    name: nodeGroups.id(item),
    arn: textOf(item.nodegroupArn),
    item,
    ended: item.status === "DELETING" ? "is being deleted" : undefined,
    complaints: complaintsOf(item),
    groups: blocksOf(dig(item, "resources", "autoScalingGroups")).map(({ name }) => String(name)),
  }),
  list: listAll,
  find,
  ownerOf: ({ Tags }) => (Tags?.some(({ Key }) => Key === "alpha.eksctl.io/nodegroup-name") ? "eksctl" : undefined),
  excuse(row, { name, item }) {
    if (keyOf(row) !== "scaling_config.desired_size") return undefined;
    const { minSize, maxSize, desiredSize } = recordOf(item.scalingConfig);
    const was = showCell(row, "state");
    return {
      by: "scaling",
      summary: `The desired size of ${name} moved from ${was} to ${desiredSize}, inside its bounds of ${minSize} to ${maxSize}.`,
    };
  },
  launchOptions,
  importing: {
    noSettings: ["nodegroupArn", "CreatedTime", "status", "health", "resources"],
  },
  trail: {
    create: "CreateNodegroup",
    remove: "DeleteNodegroup",
    update: ["UpdateNodegroupConfig", "UpdateNodegroupVersion"],
  },
  fields: [
    text("cluster_name", { identifies: true }),
    text("node_group_name", { identifies: true, computed: true }),
    text("node_role_arn", { api: "nodeRole", refers: REFERS_TO.role }),
    strings("subnet_ids", { api: "subnets", refers: REFERS_TO.subnet }),
    block(
      "scaling_config",
      ["min_size", "max_size", "desired_size"].map((name) => number(name, { isRequired: true })),
    ),
    text("version", { computed: true }),
    text("release_version", {
      computed: true,
      // It follows from a new version.
      noDriftWhen: (state, live) => state.version !== live.version,
    }),
    text("ami_type", { computed: true }),
    text("capacity_type", { computed: true, awsDefault: "ON_DEMAND" }),
    strings("instance_types", { computed: true, isList: true }),
    number("disk_size", { computed: true }),
    template,
    map("labels", { api: (group) => group.labels ?? {} }),
    set("taint", [text("key"), text("value"), text("effect")], {
      api: "taints",
      keyOf: ({ key, effect }) => `${key}:${effect}`,
    }),
    block("remote_access", [
      text("ec2_ssh_key", { refers: REFERS_TO.keyPair }),
      strings("source_security_group_ids", { api: "sourceSecurityGroups" }),
    ]),
    block(
      "update_config",
      [
        number("max_unavailable"),
        number("max_unavailable_percentage"),
        text("update_strategy", { awsDefault: "DEFAULT" }),
      ],
      // The provider refuses the block without a limit.
      {
        computed: true,
        inHcl: (config) => blocksOf(config).filter((each) => each.max_unavailable || each.max_unavailable_percentage),
      },
    ),
    nodeRepair,
    ...tagFields(),
    ...identityFields,
    arn,
    timeouts,
    { ...namePrefix, name: "node_group_name_prefix" },
    flag("force_update_version", { terraformOnly: "Only steers how EKS updates the nodes." }),
    text("status", { reading: "A status. A degraded node group is broken." }),
    list("resources", [list("autoscaling_groups", [text("name", { identifies: true })], MADE_BY_EKS)], MADE_BY_EKS),
  ],
});
