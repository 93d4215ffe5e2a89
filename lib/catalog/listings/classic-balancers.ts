import * as z from "zod/mini";
import { dig } from "@/lib/base/values";
import { defineListing, maybeText } from "../listing";

export const classicBalancers = defineListing({
  kind: "classicBalancers",
  noun: "Classic Load Balancers",
  service: "classicBalancing",
  call: "DescribeLoadBalancers",
  input: { PageSize: 400 },
  token: "Marker",
  key: "LoadBalancerDescriptions",
  schema: z.object({ LoadBalancerName: z.string(), HealthCheckTarget: maybeText }),
  keep: (balancer) => ({
    LoadBalancerName: balancer.LoadBalancerName,
    HealthCheckTarget: dig(balancer, "HealthCheck", "Target"),
  }),
  id: (balancer) => balancer.LoadBalancerName,
  use: "on-demand",
  saved: { file: "classic-balancers" },
});
