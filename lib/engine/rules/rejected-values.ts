import { USER_DATA_LIMIT } from "@/lib/base/digests";
import { type Attributes, blocksOf, isDigest, textOf } from "@/lib/base/values";
import { plural } from "@/lib/base/words";
import { type Field, fieldsLeadingTo } from "@/lib/diff/field";
import type { Fault } from "../resolve";

export interface Rejected {
  path: string;
  key: string;
  value: string;
  fault: Fault;
}

export const tooMuchUserData = (bytes: number | undefined): Fault => ({
  rule: "user-data-too-large",
  problem: bytes
    ? `Its user data is ${plural(bytes, "byte")}, and AWS accepts 16,384 at most.`
    : "Its user data is over the 16,384 bytes that AWS accepts.",
  fix: "Compress it with base64gzip(), or keep the script in S3 and fetch it at boot.",
});

/** Known types only: one that AWS adds later may take either. */
const REJECTED_BY: Record<string, RegExp> = {
  iops: /^(standard|gp2|st1|sc1)$/,
  throughput: /^(standard|gp2|st1|sc1|io1|io2)$/,
};

const rejectableFields = fieldsLeadingTo((field) => field.type === "userData" || field.name in REJECTED_BY);

/** `strictVolumes` is for templates: for the other types the provider leaves such settings out, or AWS reports them back unasked. */
export function rejectedValues(
  fields: readonly Field[],
  owner: Attributes,
  strictVolumes: boolean,
  path = "",
  key = "",
  found: Rejected[] = [],
): Rejected[] {
  for (const field of rejectableFields(fields)) {
    const value = owner[field.name];
    if (!value) continue;
    if (field.fields) {
      for (const [at, member] of blocksOf(value).entries())
        rejectedValues(
          field.fields,
          member,
          strictVolumes,
          `${path}${field.name}.${at}.`,
          `${key}${field.name}${member.device_name ? `[${member.device_name}]` : ""}.`,
          found,
        );
    } else if (isDigest(value) && (value.size ?? 0) > USER_DATA_LIMIT) {
      found.push({
        path: path + field.name,
        key: key + field.name,
        value: plural(value.size ?? 0, "byte"),
        fault: tooMuchUserData(value.size),
      });
    } else if (strictVolumes && Number(value) > 0 && REJECTED_BY[field.name]?.test(textOf(owner.volume_type) ?? "")) {
      const fault: Fault = {
        rule: "volume-setting-rejected",
        problem: `A ${owner.volume_type} volume takes no ${field.name}, and EC2 rejects the ${value} set here at launch.`,
        fix: `Set ${field.name} = 0, or use a gp3 volume.`,
      };
      found.push({ path: path + field.name, key: key + field.name, value: String(value), fault });
    }
  }
  return found;
}
