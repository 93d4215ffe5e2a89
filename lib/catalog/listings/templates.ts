import * as z from "zod/mini";
import type { Lookup, Lookups } from "@/lib/model/aws/lookups";
import type { ItemOf } from "../listing";
import { defineListing, maybeTags } from "../listing";
import type { TemplateSpecification } from "../shapes";

const schema = z.object({
  LaunchTemplateId: z.string(),
  LaunchTemplateName: z.string(),
  DefaultVersionNumber: z.number(),
  LatestVersionNumber: z.number(),
  Tags: maybeTags,
});
export type Template = ItemOf<typeof schema>;

export const templates = defineListing({
  kind: "templates",
  noun: "launch templates",
  service: "ec2",
  call: "DescribeLaunchTemplates",
  optionalInput: { MaxResults: 200, IncludeManagedResources: true },
  key: "LaunchTemplates",
  schema,
  keep: (template) => template,
  id: (template) => template.LaunchTemplateId,
  use: "needed",
  saved: { file: "templates", args: "--page-size 200" },
});

export const findTemplate = (
  aws: Lookups,
  { LaunchTemplateId, LaunchTemplateName }: TemplateSpecification,
): Lookup<Template> =>
  LaunchTemplateId
    ? aws.find(templates, LaunchTemplateId)
    : aws.findBy(templates, "LaunchTemplateName", LaunchTemplateName ?? "");
