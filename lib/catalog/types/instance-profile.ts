import { strings, text } from "@/lib/diff/field";
import { arn, caseless, identityFields, namePrefix, unlistedTagFields } from "../fields/common";
import { profiles } from "../listings/profiles";
import { REFERS_TO } from "../referents";
import { defineType } from "../resource-type";

const TAG_CALLS = ["TagInstanceProfile", "UntagInstanceProfile"];

export const instanceProfile = defineType({
  type: "aws_iam_instance_profile",
  noun: "instance profile",
  listing: profiles,
  describe: (item) => ({ id: item.InstanceProfileName, name: item.InstanceProfileName, arn: item.Arn, item }),
  isNeverUnmanaged: true,
  trail: {
    create: "CreateInstanceProfile",
    remove: "DeleteInstanceProfile",
    update: ["AddRoleToInstanceProfile", "RemoveRoleFromInstanceProfile"],
    byAttribute: { tags: TAG_CALLS, tags_all: TAG_CALLS },
  },
  fields: [
    text("name", { ...caseless, api: "InstanceProfileName", identifies: true, computed: true }),
    text("path", { awsDefault: "/" }),
    text("role", { ...caseless, api: "Roles.0.RoleName", also: ["roles"], refers: REFERS_TO.role }),
    strings("roles", { refers: REFERS_TO.role, merged: true, legacy: true, computed: true, api: () => undefined }),
    ...unlistedTagFields(),
    ...identityFields,
    arn,
    namePrefix,
    text("create_date", { reading: "Assigned by AWS." }),
    text("unique_id", { reading: "Assigned by AWS. A new one is reported as a recreation." }),
  ],
});
