import * as z from "zod/mini";
import { defineListing, maybeFlag } from "../listing";

export const scalingPolicies = defineListing({
  kind: "policies",
  noun: "scaling policies",
  service: "autoScaling",
  call: "DescribePolicies",
  input: { MaxRecords: 100 },
  key: "ScalingPolicies",
  schema: z.object({ PolicyName: z.string(), AutoScalingGroupName: z.string(), Enabled: maybeFlag }),
  // Target tracking replaces its alarms by itself.
  keep: ({ Alarms: _alarms, ...policy }) => policy,
  id: (policy) => `${policy.AutoScalingGroupName}:${policy.PolicyName}`,
  use: "evidence",
  saved: { file: "policies" },
});
