import * as z from "zod/mini";
import { parseArn } from "@/lib/model/aws/arn";
import { defineListing, maybeNumber, maybeText, maybeTexts } from "../listing";

export const targetGroups = defineListing({
  kind: "targetGroups",
  noun: "target groups",
  service: "balancing",
  call: "DescribeTargetGroups",
  input: { PageSize: 400 },
  token: "Marker",
  key: "TargetGroups",
  schema: z.object({
    TargetGroupArn: z.string(),
    TargetGroupName: maybeText,
    TargetType: maybeText,
    VpcId: maybeText,
    Port: maybeNumber,
    HealthCheckPort: maybeText,
    LoadBalancerArns: maybeTexts,
  }),
  id: (group) => group.TargetGroupArn,
  use: "needed",
  placeOf: (group) => parseArn(group.TargetGroupArn),
  saved: { file: "target-groups" },
});
