import * as z from "zod/mini";
import { defineListing, maybeText } from "../listing";
import { TYPES_IN_SAVED_FILES } from "./instance-types";

export const typeOfferings = defineListing({
  kind: "typeOfferings",
  noun: "instance type offerings",
  service: "ec2",
  call: "DescribeInstanceTypeOfferings",
  input: { LocationType: "availability-zone", MaxResults: 1000 },
  key: "InstanceTypeOfferings",
  schema: z.object({ InstanceType: z.string(), Location: z.string(), LocationType: maybeText }),
  id: (offering) => `${offering.InstanceType} ${offering.Location}`,
  use: "on-demand",
  byId: { filter: "instance-type" },
  saved: { file: "offerings", args: "--location-type availability-zone", ids: TYPES_IN_SAVED_FILES },
});
