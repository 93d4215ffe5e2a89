import * as z from "zod/mini";
import { parseArn } from "@/lib/model/aws/arn";
import { defineListing, digestUserData, optional } from "../listing";
import { mappingSchema } from "../shapes";

export const launchConfigurations = defineListing({
  kind: "launchConfigurations",
  noun: "launch configurations",
  service: "autoScaling",
  call: "DescribeLaunchConfigurations",
  input: { MaxRecords: 100 },
  key: "LaunchConfigurations",
  schema: z.object({
    LaunchConfigurationName: z.string(),
    ImageId: z.string(),
    BlockDeviceMappings: optional(z.array(mappingSchema)),
  }),
  keep: digestUserData,
  id: (configuration) => configuration.LaunchConfigurationName,
  use: "needed",
  holdsUserData: true,
  placeOf: (configuration) => parseArn(configuration.LaunchConfigurationARN),
  saved: { file: "configurations" },
});
