import { type Field, type ResourceType, strings, text } from "@/lib/diff/field";
import { arn, identityFields, namePrefix, tagFields } from "./common";

const caseless: Partial<Field> = { canonical: (name) => name.toLowerCase(), why: "IAM names ignore case." };

export const instanceProfile: ResourceType = {
  type: "aws_iam_instance_profile",
  listing: "profiles",
  fields: [
    text("name", { ...caseless, api: "InstanceProfileName", identifies: true, computed: true }),
    text("path", { awsDefault: "/" }),
    text("role", { ...caseless, api: "Roles.0.RoleName", also: ["roles"] }),
    strings("roles", { merged: true, legacy: true, computed: true, api: () => undefined }),
    // ListInstanceProfiles returns no tags, so only a plan's two halves can be compared.
    ...tagFields({ api: () => undefined, keptWhenOmitted: true }),
    ...identityFields,
    arn,
    namePrefix,
    text("create_date", { reading: "Assigned by AWS." }),
    text("unique_id", { reading: "Assigned by AWS. A new one is reported as a recreation." }),
  ],
};
