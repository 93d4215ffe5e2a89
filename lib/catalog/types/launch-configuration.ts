import { block, flag, type ResourceType, strings, text, userData } from "@/lib/diff/field";
import { arn, decimal, identityFields, metadataFields, namePrefix, profileSpelling } from "./common";
import { splitDiskFields } from "./disks";

export const launchConfiguration: ResourceType = {
  type: "aws_launch_configuration",
  listing: "launchConfigurations",
  fields: [
    text("name", { api: "LaunchConfigurationName", identifies: true, computed: true }),
    text("image_id", { refers: "image" }),
    text("instance_type"),
    text("iam_instance_profile", { ...profileSpelling, refers: "profile" }),
    text("key_name", { computed: true, refers: "keyPair" }),
    strings("security_groups", { refers: "securityGroup" }),
    userData("user_data", { hashed: true, also: ["user_data_base64"] }),
    userData("user_data_base64", { merged: true, api: () => undefined }),
    flag("associate_public_ip_address", { computed: true }),
    flag("ebs_optimized", { computed: true }),
    flag("enable_monitoring", { api: "InstanceMonitoring.Enabled", awsDefault: true, keptWhenOmitted: true }),
    decimal("spot_price"),
    text("placement_tenancy"),
    block("metadata_options", metadataFields, { computed: true }),
    text("vpc_classic_link_id", { api: "ClassicLinkVPCId", legacy: true }),
    strings("vpc_classic_link_security_groups", { api: "ClassicLinkVPCSecurityGroups", legacy: true }),
    ...splitDiskFields("image_id", { kmsKey: false, noDevice: true }),
    ...identityFields,
    arn,
    namePrefix,
  ],
};
