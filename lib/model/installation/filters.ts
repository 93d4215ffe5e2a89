import * as z from "zod";
import { holdsAnId } from "../findings/spellings";
import { UNUSED_KINDS } from "../findings/unused";
import { SEVERITIES, VERDICTS } from "../findings/verdicts";
import { READINESS_STATUSES } from "../findings/views";
import { OWN_TEAMS } from "./access";

const text = z.string().trim().max(600).optional();
export const pageNumber = z.coerce.number().int().min(1).max(100_000).default(1);

const DAYS = "Give a whole number of days, such as 90.";
export const days = z.coerce.number(DAYS).int(DAYS).min(1, DAYS).max(36_500, DAYS);

export const team = text.describe(`Only what belongs to this team. ${OWN_TEAMS} stands for the viewer's own.`);

const shared = {
  team,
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

export const FINDING_SORTS = ["worst", "newest", "oldest", "resource"] as const;

export const findingFilter = z.object({
  ...shared,
  verdict: z.enum(VERDICTS).optional(),
  severity: z.enum(SEVERITIES).optional(),
  rule: text,
  status: z.enum(FINDING_STATUSES).default("open"),
  cause: text,
  sort: z.enum(FINDING_SORTS).optional().describe("By default the worst first, or of closed ones the latest."),
});
export type FindingFilter = z.infer<typeof findingFilter>;

export const RESOURCE_STATUSES = [
  ...VERDICTS.filter((verdict) => verdict !== "notice"),
  "ignored",
  "unclaimed",
  "in-sync",
  "not-checked",
  "other-owner",
] as const;

export const resourceFilter = z.object({ ...shared, status: z.enum(RESOURCE_STATUSES).optional() });
export type ResourceFilter = z.infer<typeof resourceFilter>;

export const accountFilter = z.object({
  team,
  q: text,
  sort: z.enum(["worst", "name", "findings", "age"]).default("worst"),
  page: pageNumber,
});
export type AccountFilter = z.infer<typeof accountFilter>;

export const readinessFilter = z.object({
  team,
  account: text,
  status: z.enum(READINESS_STATUSES).optional(),
  imageOlderThan: days.optional().describe("Days. An image of unknown age is let through."),
  imdsV1: z.enum(["allowed"]).optional().describe("Only where IMDSv1 is allowed, or that is not known."),
  launchConfiguration: z.enum(["yes"]).optional().describe("Only what uses one, or where that is not known."),
  behind: z.enum(["yes"]).optional().describe("Only with instances behind their template, or where that is not known."),
  q: shared.q,
  page: pageNumber,
});

export const unusedFilter = z.object({
  team,
  account: text,
  kind: z.enum(UNUSED_KINDS).optional(),
  status: z.enum(["unused", "unknown"]).optional(),
  olderThan: days.optional().describe("Days. What has no known age is left out."),
  q: shared.q,
  page: pageNumber,
});

export const usesFilter = z.object({
  team,
  id: z
    .string("Give an id.")
    .max(5000, "Give at most 5,000 characters at a time. None of these was looked up.")
    .refine(holdsAnId, "Give an id.")
    .describe("Ids, names or ARNs, with commas or line breaks between them. A template's version is written lt-…:3."),
  account: text,
});

export const auditFilter = z.object({
  q: text.describe("Words in who, what or the details."),
  outcome: z.enum(["done", "refused", "started"]).optional(),
  from: z.iso.date("Give a date, such as 2027-03-31.").optional(),
  to: z.iso.date("Give a date, such as 2027-03-31.").optional(),
  page: pageNumber,
});
export type AuditFilter = z.infer<typeof auditFilter>;

export const accountId = z
  .string({ error: ({ input }) => (typeof input === "number" ? "Write an AWS account id in quotes." : undefined) })
  .regex(/^\d{12}$/, "An AWS account id is 12 digits.");
export const dateOrTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })], "Give a date, such as 2027-03-31.");

export const isClosedStatus = (status: string): boolean => status === "resolved" || status === "out-of-scope";
