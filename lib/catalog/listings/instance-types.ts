import * as z from "zod/mini";
import { dig } from "@/lib/base/values";
import type { ItemOf } from "../listing";
import { defineListing, maybeNumber, maybeText, maybeTexts } from "../listing";

const schema = z.object({
  InstanceType: z.string(),
  Architectures: maybeTexts,
  BootModes: maybeTexts,
  EnaSupport: maybeText,
  EbsOptimizedSupport: maybeText,
  PlacementStrategies: maybeTexts,
  VCpus: maybeNumber,
});
export type InstanceType = ItemOf<typeof schema>;

export const TYPES_IN_SAVED_FILES = `named '"[a-z][a-z0-9-]*\\.[a-z0-9-]*"' groups.json configurations.json fleets.json versions-*.json`;

export const instanceTypes = defineListing({
  kind: "instanceTypes",
  noun: "instance types",
  service: "ec2",
  call: "DescribeInstanceTypes",
  input: { MaxResults: 100 },
  key: "InstanceTypes",
  schema,
  keep: (type) => ({
    InstanceType: type.InstanceType,
    Architectures: dig(type, "ProcessorInfo", "SupportedArchitectures"),
    BootModes: type.SupportedBootModes,
    EnaSupport: dig(type, "NetworkInfo", "EnaSupport"),
    EbsOptimizedSupport: dig(type, "EbsInfo", "EbsOptimizedSupport"),
    PlacementStrategies: dig(type, "PlacementGroupInfo", "SupportedStrategies"),
    VCpus: dig(type, "VCpuInfo", "DefaultVCpus"),
  }),
  id: (type) => type.InstanceType,
  use: "on-demand",
  byId: { filter: "instance-type" },
  saved: { file: "instance-types", ids: TYPES_IN_SAVED_FILES },
});
