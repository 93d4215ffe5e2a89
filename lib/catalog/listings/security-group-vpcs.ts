import * as z from "zod/mini";
import { defineListing, maybeText } from "../listing";

export const securityGroupVpcs = defineListing({
  kind: "securityGroupVpcs",
  noun: "security groups' VPC associations",
  service: "ec2",
  call: "DescribeSecurityGroupVpcAssociations",
  input: { MaxResults: 1000 },
  key: "SecurityGroupVpcAssociations",
  schema: z.object({ GroupId: z.string(), VpcId: z.string(), State: maybeText }),
  id: (association) => `${association.GroupId} ${association.VpcId}`,
  use: "on-demand",
  saved: { file: "security-group-vpcs" },
});
