// Shapes that several of AWS's answers share.
import * as z from "zod/mini";
import type { ItemOf } from "./listing";
import { anyObject, maybeText, optional } from "./listing";

export const templateSpecificationSchema = z.object({
  LaunchTemplateId: maybeText,
  LaunchTemplateName: maybeText,
  Version: maybeText,
});
export type TemplateSpecification = z.infer<typeof templateSpecificationSchema>;

export const mappingSchema = z.object({ DeviceName: maybeText, VirtualName: maybeText, Ebs: optional(anyObject) });
export type Mapping = ItemOf<typeof mappingSchema>;
