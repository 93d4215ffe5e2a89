import * as z from "zod/mini";
import { unique } from "@/lib/base/collections";
import { blocksOf, dig, recordOf, textOf } from "@/lib/base/values";
import { defineListing, FOR_HOUSEKEEPING, maybeText } from "../listing";
import { templateSpecificationSchema } from "../shapes";

/** One that has no job has no group and no instance, and still needs all that it names. */
export const computeEnvironments = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "computeEnvironments",
  noun: "Batch compute environments",
  service: "batch",
  call: "DescribeComputeEnvironments",
  input: { maxResults: 100 },
  token: "nextToken",
  key: "computeEnvironments",
  schema: z.object({
    Name: z.string(),
    ImageIds: z.array(z.string()),
    KeyName: maybeText,
    Profile: maybeText,
    Templates: z.array(templateSpecificationSchema),
  }),
  keep({ computeEnvironmentName, computeResources }) {
    const { imageId, ec2Configuration, ec2KeyPair, instanceRole, launchTemplate } = recordOf(computeResources);
    const images = [imageId, ...blocksOf(ec2Configuration).map(({ imageIdOverride }) => imageIdOverride)];
    const templates = launchTemplate ? [recordOf(launchTemplate), ...blocksOf(dig(launchTemplate, "overrides"))] : [];
    return {
      Name: computeEnvironmentName,
      ImageIds: unique(images.map((id) => textOf(id))),
      KeyName: ec2KeyPair,
      Profile: instanceRole,
      Templates: templates.map(({ launchTemplateId, launchTemplateName, version }) => ({
        LaunchTemplateId: launchTemplateId,
        LaunchTemplateName: launchTemplateName,
        Version: version,
      })),
    };
  },
  id: (environment) => environment.Name,
  saved: { file: "compute-environments" },
});
