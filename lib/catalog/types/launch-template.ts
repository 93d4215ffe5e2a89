import { type Attributes, blocksOf, isEmpty, textOf } from "@/lib/base/values";
import { block, flag, list, map, number, set, strings, text, tristate, userData } from "@/lib/diff/field";
import {
  arn,
  COMPARED_BY_POSITION,
  decimal,
  identityFields,
  instanceRequirements,
  instant,
  kmsKey,
  MINIMUM_OF_ONE,
  metadataFields,
  namePrefix,
  profileSpelling,
  tagFields,
  tagMap,
  volumeFields,
} from "../fields/common";
import type { TemplateVersion } from "../listings/template-versions";
import { findVersion } from "../listings/template-versions";
import type { Template } from "../listings/templates";
import { templates } from "../listings/templates";
import { REFERS_TO } from "../referents";
import { defineType, EC2_TAG_CALLS } from "../resource-type";
import { templateLaunchSettings } from "./launch-template-launches";

/** A template as the provider reads it: one version's data, with the template's own name, tags and version numbers. */
export const templateSource = (template: Template, version: TemplateVersion): Attributes =>
  Object.assign({}, version.LaunchTemplateData, template, { Description: version.VersionDescription });

/** The nearest name that a template can have. */
export const asTemplateName = (name: string): string =>
  name
    .replace(/[^\w()./-]+/g, "-")
    .padEnd(3, "-")
    .slice(0, 125);

const byCardAndDevice = (card: Attributes): string => `${card.network_card_index || 0}:${card.device_index || 0}`;
const privateAddresses = (card: Attributes) =>
  blocksOf(card.PrivateIpAddresses).map((address) => address.PrivateIpAddress ?? null);
const each = (listName: string, key: string) => (card: Attributes) =>
  blocksOf(card[listName]).map((item) => item[key] ?? null);

const networkInterfaces = list(
  "network_interfaces",
  [
    number("device_index", { identifies: true, isRequired: true }),
    number("network_card_index", { identifies: true }),
    tristate("associate_carrier_ip_address"),
    tristate("associate_public_ip_address"),
    tristate("delete_on_termination"),
    tristate("primary_ipv6"),
    text("description"),
    text("interface_type", { awsDefault: "interface" }),
    number("ipv4_address_count", { api: "SecondaryPrivateIpAddressCount" }),
    strings("ipv4_addresses", { api: privateAddresses }),
    number("ipv4_prefix_count"),
    strings("ipv4_prefixes", { api: each("Ipv4Prefixes", "Ipv4Prefix") }),
    number("ipv6_address_count"),
    strings("ipv6_addresses", { api: each("Ipv6Addresses", "Ipv6Address") }),
    number("ipv6_prefix_count"),
    strings("ipv6_prefixes", { api: each("Ipv6Prefixes", "Ipv6Prefix") }),
    text("network_interface_id"),
    text("private_ip_address"),
    strings("security_groups", { api: "Groups", refers: REFERS_TO.securityGroup }),
    text("subnet_id", { refers: REFERS_TO.subnet }),
    block("connection_tracking_specification", [
      number("tcp_established_timeout"),
      number("udp_stream_timeout"),
      number("udp_timeout"),
    ]),
    block("ena_srd_specification", [
      flag("ena_srd_enabled"),
      block("ena_srd_udp_specification", [flag("ena_srd_udp_enabled")]),
    ]),
  ],
  { keyOf: byCardAndDevice },
);

const blockDeviceMappings = list(
  "block_device_mappings",
  [
    text("device_name", { identifies: true }),
    text("no_device"),
    text("virtual_name"),
    block("ebs", [
      ...volumeFields,
      tristate("encrypted"),
      tristate("delete_on_termination"),
      kmsKey(),
      text("snapshot_id"),
      number("volume_initialization_rate", { computed: true }),
    ]),
  ],
  { keyOf: (mapping) => textOf(mapping.device_name) ?? "", holdsDisks: true, why: "They are the same disks." },
);

const isBurstable = (template: Attributes): boolean =>
  typeof template.instance_type !== "string" || /^(t\d|$)/.test(template.instance_type);

const readsCredits = (template: Attributes): boolean => Boolean(template.instance_type) && isBurstable(template);

export const launchTemplate = defineType({
  type: "aws_launch_template",
  noun: "launch template",
  listing: templates,
  describe(item, aws) {
    const latest = findVersion(aws, item, "$Latest");
    return {
      id: item.LaunchTemplateId,
      name: item.LaunchTemplateName,
      item,
      source: latest.status === "found" ? templateSource(item, latest.item) : undefined,
      unread: latest.status === "unread" ? latest : undefined,
    };
  },
  consolePage: "LaunchTemplateDetails:launchTemplateId=",
  launchSettings: templateLaunchSettings,
  importing: {
    noSettings: [
      "LaunchTemplateId",
      "CreateTime",
      "CreatedBy",
      "LatestVersionNumber",
      "Operator",
      "MetadataOptions.State",
    ],
    beyondProvider: ["BaselinePerformanceFactors", "EnaQueueCount"],
    ignored: (template) =>
      isEmpty(template.credit_specification) || readsCredits(template)
        ? []
        : [
            {
              path: "credit_specification",
              why: "The provider reads credits only beside a burstable instance_type. A new version would lack them.",
            },
          ],
  },
  trail: {
    create: "CreateLaunchTemplate",
    remove: "DeleteLaunchTemplate",
    update: ["CreateLaunchTemplateVersion", "DeleteLaunchTemplateVersions"],
    byAttribute: { ...EC2_TAG_CALLS, default_version: ["ModifyLaunchTemplate"] },
  },
  fields: [
    text("name", { api: "LaunchTemplateName", identifies: true, computed: true }),
    text("description"),
    number("default_version", {
      api: "DefaultVersionNumber",
      computed: true,
      derived: true,
      noDriftWhen: (state) => !state.default_version,
      notInHcl: "name",
    }),
    text("image_id", { refers: REFERS_TO.image }),
    text("instance_type"),
    block(
      "iam_instance_profile",
      [
        text("name", { ...profileSpelling, also: ["arn"], refers: REFERS_TO.profileName }),
        text("arn", { merged: true, refers: REFERS_TO.profileArn }),
      ],
      { why: profileSpelling.why },
    ),
    text("key_name", { refers: REFERS_TO.keyPair }),
    strings("vpc_security_group_ids", { api: "SecurityGroupIds", refers: REFERS_TO.securityGroup }),
    strings("security_group_names", { api: "SecurityGroups", refers: REFERS_TO.securityGroup }),
    userData("user_data"),
    blockDeviceMappings,
    networkInterfaces,
    list(
      "secondary_interfaces",
      [
        number("device_index", { identifies: true }),
        number("network_card_index", { identifies: true }),
        flag("delete_on_termination"),
        text("interface_type"),
        number("private_ip_address_count"),
        strings("private_ip_addresses", { api: privateAddresses }),
        text("secondary_subnet_id"),
      ],
      { keyOf: byCardAndDevice },
    ),
    list(
      "tag_specifications",
      [text("resource_type", { identifies: true }), map("tags", { api: (source) => tagMap(source.Tags) })],
      {
        keyOf: (specification) => textOf(specification.resource_type) ?? "",
      },
    ),
    tristate("ebs_optimized"),
    flag("disable_api_stop"),
    flag("disable_api_termination"),
    text("instance_initiated_shutdown_behavior"),
    text("kernel_id"),
    text("ram_disk_id"),
    block("capacity_reservation_specification", [
      text("capacity_reservation_preference"),
      block("capacity_reservation_target", [
        text("capacity_reservation_id"),
        text("capacity_reservation_resource_group_arn"),
      ]),
    ]),
    block("cpu_options", [
      text("amd_sev_snp"),
      number("core_count"),
      text("nested_virtualization"),
      number("threads_per_core"),
    ]),
    block("credit_specification", [text("cpu_credits")], {
      inHcl: (credits, template) => (readsCredits(template) ? credits : undefined),
      view: (template) => (isBurstable(template) ? template.credit_specification : []),
      // With no instance type, the provider does not read credits, and may keep a value that it never sent.
      noDriftWhen: (state, live) =>
        !live.instance_type && (!live.credit_specification || isEmpty(state.credit_specification)),
      why: "Credits are sent only for burstable instance types.",
      cure: { fix: "Remove credit_specification, or set a burstable instance_type: overrides still take its place." },
    }),
    block("enclave_options", [flag("enabled")]),
    block("hibernation_options", [flag("configured", { isRequired: true })]),
    block("instance_market_options", [
      text("market_type"),
      block("spot_options", [
        number("block_duration_minutes"),
        text("instance_interruption_behavior"),
        decimal("max_price"),
        text("spot_instance_type"),
        instant("valid_until", { computed: true }),
      ]),
    ]),
    instanceRequirements({ minimum: MINIMUM_OF_ONE }),
    set("license_specification", [text("license_configuration_arn")], {
      api: "LicenseSpecifications",
      keyOf: (licence) => String(licence.license_configuration_arn),
    }),
    block("maintenance_options", [text("auto_recovery")]),
    block(
      "metadata_options",
      [
        ...metadataFields,
        text("http_protocol_ipv6", { computed: true, awsDefault: "disabled" }),
        text("instance_metadata_tags", { computed: true, awsDefault: "disabled" }),
      ],
      { computed: true },
    ),
    block("monitoring", [flag("enabled")]),
    block("network_performance_options", [text("bandwidth_weighting")]),
    block("placement", [
      ...[
        "affinity",
        "availability_zone",
        "group_id",
        "group_name",
        "host_id",
        "host_resource_group_arn",
        "spread_domain",
        "tenancy",
      ].map((name) => text(name)),
      number("partition_number"),
    ]),
    block("private_dns_name_options", [
      flag("enable_resource_name_dns_a_record"),
      flag("enable_resource_name_dns_aaaa_record"),
      text("hostname_type"),
    ]),
    list("elastic_gpu_specifications", [text("type")], {
      legacy: true,
      order: { namedBy: "type", why: COMPARED_BY_POSITION },
    }),
    block("elastic_inference_accelerator", [text("type")], { api: "ElasticInferenceAccelerators.0", legacy: true }),
    ...tagFields(),
    ...identityFields,
    arn,
    namePrefix,
    number("latest_version", { reading: "Counts versions; the latest version's content is what is compared." }),
    flag("update_default_version", { terraformOnly: "Tells Terraform to move the default version." }),
  ],
});
