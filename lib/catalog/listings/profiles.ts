import * as z from "zod/mini";
import { extended, pick } from "@/lib/base/collections";
import { blocksOf } from "@/lib/base/values";
import { parseArn } from "@/lib/model/aws/arn";
import type { ItemOf } from "../listing";
import { defineListing, maybeText, withTimes } from "../listing";
import { keepRole, roleSchema } from "./roles";

const schema = z.object({ InstanceProfileName: z.string(), Arn: maybeText, Roles: z.array(roleSchema) });
export type Profile = ItemOf<typeof schema>;

export const profiles = defineListing({
  kind: "profiles",
  noun: "instance profiles",
  service: "iam",
  call: "ListInstanceProfiles",
  input: { MaxItems: 1000 },
  token: "Marker",
  key: "InstanceProfiles",
  schema,
  keep: (profile) =>
    extended(
      withTimes(pick(profile, "InstanceProfileName", "InstanceProfileId", "Arn", "Path", "CreateDate"), "CreateDate"),
      {
        Roles: Array.isArray(profile.Roles) ? blocksOf(profile.Roles).map(keepRole) : profile.Roles,
      },
    ),
  id: (profile) => profile.InstanceProfileName.toLowerCase(),
  use: "needed",
  isGlobal: true,
  placeOf: (profile) => parseArn(profile.Arn),
  saved: { file: "profiles" },
});
