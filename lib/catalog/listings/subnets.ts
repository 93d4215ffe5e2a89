import * as z from "zod/mini";
import { regionOfZone } from "@/lib/model/aws/arn";
import type { ItemOf } from "../listing";
import { defineListing, maybeFlag, maybeNumber, maybeText } from "../listing";

const schema = z.object({
  SubnetId: z.string(),
  AvailabilityZone: maybeText,
  AvailableIpAddressCount: maybeNumber,
  VpcId: maybeText,
  Ipv6Native: maybeFlag,
  OutpostArn: maybeText,
});
export type Subnet = ItemOf<typeof schema>;

export const subnets = defineListing({
  kind: "subnets",
  noun: "subnets",
  service: "ec2",
  call: "DescribeSubnets",
  input: { MaxResults: 1000 },
  key: "Subnets",
  schema,
  id: (subnet) => subnet.SubnetId,
  use: "needed",
  churns: true,

  placeOf: (subnet) => ({ region: regionOfZone(subnet.AvailabilityZone) }),
  saved: { file: "subnets" },
});
