import * as z from "zod/mini";
import { byText, pick, unique } from "@/lib/base/collections";
import { sha256 } from "@/lib/base/digests";
import type { Attributes, Json } from "@/lib/base/values";
import { blocksOf, textOf } from "@/lib/base/values";
import type { Lookup, Lookups } from "@/lib/model/aws/lookups";
import type { ItemOf } from "../listing";
import { defineListing, maybeNumber, maybeText, optional } from "../listing";

/** `Sources` counts them. `From` has a digest for each, which is all that a plan keeps of its own. */
const inbound = z.object({
  IpProtocol: z.string(),
  FromPort: maybeNumber,
  ToPort: maybeNumber,
  Sources: maybeNumber,
  From: optional(z.array(z.custom<Json>())),
});
export type Inbound = z.infer<typeof inbound>;

/** Terraform writes a group as its id, its name, or its account and id. */
function digestOf({ CidrIp, CidrIpv6, PrefixListId, GroupId, GroupName, UserId }: Attributes): Json {
  const withAccount = GroupId && UserId ? `${UserId}/${GroupId}` : undefined;
  const spellings = unique([CidrIp, CidrIpv6, PrefixListId, GroupId, GroupName, withAccount].map(textOf));
  return spellings.length > 0 ? { $digest: spellings.map((each) => sha256(each)), secret: true } : null;
}

const inSteadyOrder = <Each>(all: Each[]): Each[] => all.sort((a, b) => byText(JSON.stringify(a), JSON.stringify(b)));

function keepRule(rule: Attributes): Attributes {
  const sources = [rule.IpRanges, rule.Ipv6Ranges, rule.PrefixListIds, rule.UserIdGroupPairs].flatMap(blocksOf);
  const From = sources.length > 0 ? inSteadyOrder(sources.map(digestOf)) : undefined;
  return { ...pick(rule, "IpProtocol", "FromPort", "ToPort"), Sources: sources.length || 1, From };
}

const schema = z.object({
  GroupId: z.string(),
  GroupName: maybeText,
  VpcId: maybeText,
  IpPermissions: optional(z.array(inbound)),
});
export type SecurityGroup = ItemOf<typeof schema>;

export const securityGroups = defineListing({
  kind: "securityGroups",
  noun: "security groups",
  service: "ec2",
  call: "DescribeSecurityGroups",
  input: { MaxResults: 1000 },
  key: "SecurityGroups",
  schema,
  keep: (group) => ({
    ...pick(group, "GroupId", "GroupName", "VpcId"),
    IpPermissions: group.IpPermissions && inSteadyOrder(blocksOf(group.IpPermissions).map(keepRule)),
  }),
  holdsUserData: true,
  id: (group) => group.GroupId,
  use: "needed",
  saved: { file: "security-groups" },
});

/** A name is unique only within a VPC. */
export function findSecurityGroup(aws: Lookups, idOrName: string, vpc?: string): Lookup<SecurityGroup> {
  if (idOrName.startsWith("sg-")) return aws.find(securityGroups, idOrName);
  const inVpc = aws.where(securityGroups, "GroupName", idOrName).find(({ VpcId }) => VpcId === vpc);
  return inVpc ? aws.find(securityGroups, inVpc.GroupId) : aws.findBy(securityGroups, "GroupName", idOrName);
}
