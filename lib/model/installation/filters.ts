import { z } from "zod";
import { unique } from "@/lib/base/collections";
import { SEVERITIES, VERDICTS } from "../findings/verdicts";
import { READINESS_STATUSES } from "../findings/views";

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

/** `out-of-scope` is closed for any reason but a check that passed. */
export const FINDING_STATUSES = ["open", "ignored", "resolved", "out-of-scope"] as const;
export type FindingStatus = (typeof FINDING_STATUSES)[number];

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
  "not-checked",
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

export const readinessFilter = z.object({
  account: text,
  status: z.enum(READINESS_STATUSES).optional(),
  q: shared.q,
  page: pageNumber,
});

export const idsIn = (list: string): string[] => unique(list.split(/[\s,]+/).filter(Boolean));

export const usesFilter = z.object({
  id: z
    .string("Give an id.")
    .max(5000)
    .refine((list) => idsIn(list).length > 0, "Give an id.")
    .describe("Ids, names or ARNs, with commas between them. A template's version is written lt-…:3."),
  account: text,
});

export const accountId = z
  .string({ error: ({ input }) => (typeof input === "number" ? "Write an AWS account id in quotes." : undefined) })
  .regex(/^\d{12}$/, "An AWS account id is 12 digits.");
export const dateOrTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })], "Give a date, such as 2027-03-31.");
