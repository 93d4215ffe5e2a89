import { z } from "zod";
import { SEVERITIES, VERDICTS } from "../findings/verdicts";

const text = z.string().trim().max(600).optional();
export const pageNumber = z.coerce.number().int().min(1).max(100_000).default(1);

const shared = {
  account: text,
  region: text,
  type: text,
  state: text.describe("The name of a state."),
  tag: text.describe("key, or key=value"),
  q: text.describe("Text to look for."),
  page: pageNumber,
};

export const FINDING_STATUSES = ["open", "ignored", "resolved", "out-of-scope"] as const;

export const findingFilter = z.object({
  ...shared,
  verdict: z.enum(VERDICTS).optional(),
  severity: z.enum(SEVERITIES).optional(),
  rule: text,
  status: z.enum(FINDING_STATUSES).default("open"),
});
export type FindingFilter = z.infer<typeof findingFilter>;

export const RESOURCE_STATUSES = [
  ...VERDICTS.filter((verdict) => verdict !== "notice"),
  "unclaimed",
  "in-sync",
  "other-owner",
] as const;

export const resourceFilter = z.object({ ...shared, status: z.enum(RESOURCE_STATUSES).optional() });
export type ResourceFilter = z.infer<typeof resourceFilter>;

export const accountFilter = z.object({
  q: text,
  sort: z.enum(["worst", "name", "findings", "age"]).default("worst"),
  page: pageNumber,
});
export type AccountFilter = z.infer<typeof accountFilter>;
