import * as z from "zod/mini";
import { unique } from "@/lib/base/collections";
import { blocksOf, textOf } from "@/lib/base/values";
import { defineListing } from "../listing";
import { scalingPolicies } from "./scaling-policies";

/** Apart from the policies, because target tracking replaces its alarms by itself, which no scan should see as a change. */
export const policyAlarms = defineListing({
  kind: "policyAlarms",
  noun: "alarms of scaling policies",
  service: "autoScaling",
  call: "DescribePolicies",
  key: "ScalingPolicies",
  schema: z.object({ AutoScalingGroupName: z.string(), PolicyName: z.string(), AlarmNames: z.array(z.string()) }),
  keep: ({ AutoScalingGroupName, PolicyName, Alarms }) =>
    Alarms
      ? {
          AutoScalingGroupName,
          PolicyName,
          AlarmNames: unique(blocksOf(Alarms).map(({ AlarmName }) => textOf(AlarmName))),
        }
      : [],
  id: (policy) => `${policy.AutoScalingGroupName}:${policy.PolicyName}`,
  use: "on-demand",
  secondTo: scalingPolicies,
  churns: true,
});
