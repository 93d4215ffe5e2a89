import * as z from "zod/mini";
import { defineListing, maybeText } from "../listing";
import { instances } from "./instances";

export const fleetInstances = defineListing({
  kind: "fleetInstances",
  noun: "fleet members",
  service: "ec2",
  call: "DescribeSpotFleetInstances",
  key: "ActiveInstances",
  schema: z.object({ InstanceId: z.string(), SpotFleetRequestId: maybeText }),
  keep: ({ InstanceId }, { SpotFleetRequestId }) => ({ InstanceId, SpotFleetRequestId }),
  id: (member) => member.InstanceId,
  use: "evidence",
  churns: true,
  // A scan knows a fleet's members by their tags.
  secondTo: instances,
  read: false,
});
